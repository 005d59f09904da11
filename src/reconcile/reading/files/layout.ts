/** A run of text on a page, in points, with `y` growing downward along its own reading direction. */
export interface Run {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** In degrees. Text set at another angle, as a margin note or a watermark, forms rows of its own. */
  angle: number;
}

/** Distances, as shares of the font size. */
const SAME_ROW = 0.45;
const WORD_GAP = 0.12;
const CELL_GAP = 0.75;

/** One line for each printed row, with a tab between cells, whatever order the PDF draws them in. */
export function layOut(runs: Run[]): string {
  const rows: Run[][] = [];
  for (const run of runs.toSorted((a, b) => a.angle - b.angle || a.y - b.y)) {
    const row = rows.at(-1);
    const first = row?.[0];
    if (first?.angle === run.angle && run.y - first.y <= SAME_ROW * Math.min(first.size, run.size)) row?.push(run);
    else rows.push([run]);
  }
  return rows.map(joinRow).join('\n');
}

function joinRow(row: Run[]): string {
  let line = '';
  let last: Run | undefined;
  for (const run of row.sort((a, b) => a.x - b.x)) {
    // Some writers make bold by drawing the same text twice.
    if (last?.text === run.text && run.x - last.x < Math.min(WORD_GAP * run.size, run.width / 2)) continue;
    line += (last ? separator(last, run) : '') + run.text;
    last = run;
  }
  return line;
}

function separator(left: Run, right: Run): string {
  const gap = (right.x - left.x - left.width) / Math.min(left.size, right.size);
  if (Math.abs(gap) > CELL_GAP) return '\t';
  return gap > WORD_GAP ? ' ' : '';
}
