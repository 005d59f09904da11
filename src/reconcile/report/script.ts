/**
 * The page's script. It shows a hundred of the embedded rows (see `Row`) at a time, which keeps a large night quick.
 * Text reaches the page only as text nodes.
 */
export const SCRIPT = String.raw`
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const rows = JSON.parse(byId('rows').textContent);
const [status, code, text, earlier, list, more] = ['status', 'code', 'text', 'earlier', 'list', 'more'].map(byId);
let found = [];

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

const folded = (text) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
const wordsOf = (row) =>
  (row.words ??= folded([row.file, row.supplier, row.number, row.orders, row.gross, row.gross.replaceAll(',', ''),
    ...row.codes, ...row.findings.flatMap(Object.values)].join(' ')));

function filter() {
  const words = folded(text.value).split(/\s+/).filter(Boolean);
  const fitting = rows.filter((row) =>
    (!status.value || row.label === status.value) &&
    (!code.value || row.codes.includes(code.value)) &&
    words.every((word) => wordsOf(row).includes(word)));
  found = earlier.checked ? fitting : fitting.filter((row) => !row.earlier);
  const hidden = fitting.length - found.length;
  byId('hidden').textContent = hidden ? hidden.toLocaleString('en') + ' more from earlier nights.' : '';
  list.replaceChildren();
  showMore();
}

function showMore() {
  const from = list.childElementCount;
  list.append(...found.slice(from, from + PAGE).map(rowOf));
  const [shown, all] = [list.childElementCount, found.length].map((count) => count.toLocaleString('en'));
  byId('shown').textContent = found.length ? 'Showing ' + shown + ' of ' + all + '.' : 'No invoices to show.';
  more.hidden = shown === all;
}

function rowOf(row) {
  const details = el('details', '', el('summary', 'columns',
    el('span', '', el('span', 'pill ' + row.label, row.label)),
    el('span', '', el('b', '', row.supplier || row.file), row.supplier && el('small', '', row.file)),
    el('span', '', row.number, row.earlier && el('small', '', 'earlier night')),
    el('span', '', row.orders),
    el('span', 'codes', row.codes.join(' ')),
    el('span', 'amount', row.gross)));
  details.addEventListener('toggle', () => details.append(detailOf(row)), { once: true });
  return details;
}

const fact = (name, ...values) => [el('dt', '', name), el('dd', '', ...values)];

function detailOf(row) {
  const findings = row.findings.map((finding) => el('div', 'finding',
    el('p', '', el('span', 'codes', finding.code), ' ', finding.message),
    el('div', 'compare', ...[['Expected', finding.expected], ['Found', finding.found], ['Source', finding.source], ['Goes to', finding.goesTo]]
      .map(([name, value]) => el('dl', '', ...fact(name, value ?? '–'))))));
  const facts = row.notes.flatMap(([name, ...lines]) => fact(name, ...lines.map((line) => el('p', '', line))));
  if (row.steps.length) {
    const steps = row.steps.map((cells) => el('tr', cells[2] === 'ok' ? '' : 'failed', ...cells.map((cell) => el('td', '', cell))));
    facts.push(...fact('Steps', el('table', 'steps', ...steps)));
  }
  if (row.label === 'exception') {
    facts.push(...fact('To rule', ...['accept', 'dismiss'].map((verb) => el('p', '', el('code', '', commandOf(verb, row.file))))));
  }
  return el('div', 'detail', ...findings, el('dl', 'facts', ...facts));
}

// A supplier chose the file's name, and a person may paste this into a shell.
function commandOf(verb, file) {
  const quoted = /^[\w./-]+$/.test(file) ? file : "'" + file.replaceAll("'", "'\\''") + "'";
  const reason = '--reason "…"';
  return ['curfew', verb, ...(file.startsWith('-') ? [reason, '--', quoted] : [quoted, reason])].join(' ');
}

byId('filters').addEventListener('input', filter);
more.addEventListener('click', showMore);
byId('show-waiting')?.addEventListener('click', () => {
  [status.value, code.value, text.value, earlier.checked] = ['exception', '', '', true];
  filter();
});
filter();
`;
