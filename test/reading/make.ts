import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';

export const ACCOUNT_A = 'GB82WEST12345698765432';
export const ACCOUNT_B = 'DE89370400440532013000';

const md5 = (...parts: Buffer[]) => createHash('md5').update(Buffer.concat(parts)).digest();
const PAD = Buffer.from('28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a', 'hex');
const padded = (password: string) => Buffer.concat([Buffer.from(password), PAD]).subarray(0, 32);

function rc4(key: Buffer, data: Buffer) {
  const s = Array.from({ length: 256 }, (_, i) => i);
  const swap = (a: number, b: number) => ([s[a], s[b]] = [s[b]!, s[a]!]);
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + s[i]! + key[i % key.length]!) & 255;
    swap(i, j);
  }
  let j = 0;
  return Buffer.from(
    data.map((byte, at) => {
      const i = (at + 1) & 255;
      j = (j + s[i]!) & 255;
      swap(i, j);
      return byte ^ s[(s[i]! + s[j]!) & 255]!;
    }),
  );
}

/** Draws the last cell first, as a writer that fills columns may. A tab starts a new column. */
export function commands(page: string, size = 8) {
  const cells = page
    .split('\n')
    .flatMap((row, y) =>
      row
        .split('\t')
        .map(
          (cell, x) =>
            `BT /F ${size} Tf ${20 + x * (size * 19)} ${820 - y * Math.round(size * 1.4)} Td (${cell.replace(/[()\\]/g, '\\$&')}) Tj ET`,
        ),
    );
  return cells.reverse().join('\n');
}

/** A page is its text, or its deflated content stream. A `password` of '' leaves only the owner's. */
export function pdf(
  pages: (string | Buffer)[],
  {
    files = {},
    password,
    annotations = '',
    made,
  }: { files?: Record<string, string>; password?: string; annotations?: string; made?: string } = {},
) {
  const id = Buffer.alloc(16, 7);
  const owner = rc4(md5(padded('owner')).subarray(0, 5), padded(password ?? ''));
  const key = md5(padded(password ?? ''), owner, Buffer.from([0xfc, 0xff, 0xff, 0xff]), id).subarray(0, 5);
  const objects = ['', ''];
  const add = (body: string) => `${objects.push(body)} 0 R`;
  const stream = (deflated: Buffer) => {
    const own = md5(key, Buffer.from([objects.length + 1, 0, 0, 0, 0])).subarray(0, 10);
    const data = password === undefined ? deflated : rc4(own, deflated);
    return add(`<</Filter/FlateDecode/Length ${data.length}>>\nstream\n${data.toString('latin1')}\nendstream`);
  };
  const font = add('<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>');
  const chinese = add(
    '<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font' +
      '/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>',
  );
  const kids = pages.map((page) => {
    const contents = stream(typeof page === 'string' ? deflateSync(Buffer.from(commands(page), 'latin1')) : page);
    return add(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 842]/Resources<</Font<</F ${font}/C ${chinese}>>>>/Contents ${contents}/Annots[${annotations}]>>`,
    );
  });
  const names = Object.entries(files).map(
    ([name, xml]) => `(${name})<</F(${name})/EF<</F ${stream(deflateSync(xml))}>>>>`,
  );
  objects[0] = `<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[]/DA(/F 8 Tf 0 g)/DR<</Font<</F ${font}>>>>>>/Names<</EmbeddedFiles<</Names[${names.join('')}]>>>>>>`;
  objects[1] = `<</Type/Pages/Count ${pages.length}/Kids[${kids.join(' ')}]>>`;
  const lock = `<</Filter/Standard/V 1/R 2/P -4/O<${owner.toString('hex')}>/U<${rc4(key, PAD).toString('hex')}>>>`;
  const encrypt =
    password === undefined ? '' : `/Encrypt ${add(lock)}/ID[<${id.toString('hex')}><${id.toString('hex')}>]`;
  const info = made ? `/Info ${add(`<</CreationDate(${made})>>`)}` : '';
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${encrypt}${info}>>\nstartxref\n${body.length}\n%%EOF`;
  return Buffer.from(body + table + trailer, 'latin1');
}

/** `tag('A/B', 'x')` is `<n:A><n:B>x</n:B></n:A>`. */
export function tag(path: string, ...content: string[]): string {
  return path
    .split('/')
    .reduceRight((inner, step) => `<n:${step}>${inner}</n:${step.split(' ')[0]}>`, content.join(''));
}

export const UBL_LINE = tag(
  'InvoiceLine',
  tag('InvoicedQuantity unitCode="C62"', '100'),
  tag('LineExtensionAmount', '1000.00'),
  tag('Item/Name', 'Brackets'),
  tag('Price/PriceAmount', '10.00'),
);

export function ubl({
  extra = '',
  gross = '1200.00',
  lines = UBL_LINE,
  supplier = 'Brindlewick Fasteners Ltd',
  order = 'PO-1042',
} = {}) {
  return tag(
    'Invoice xmlns:n="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"',
    tag('ID', '00501'),
    tag('IssueDate', '2026-03-02+01:00'),
    tag('DocumentCurrencyCode', 'EUR'),
    tag('OrderReference', tag('ID', order), tag('SalesOrderID', 'SO-9')),
    tag('AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName', supplier),
    tag('PaymentMeans/PayeeFinancialAccount/ID', ACCOUNT_A),
    extra,
    tag('TaxTotal/TaxAmount currencyID="EUR"', '200.00'),
    tag(
      'LegalMonetaryTotal',
      tag('TaxExclusiveAmount', '1000.00'),
      tag('TaxInclusiveAmount', gross),
      tag('PayableAmount', gross),
    ),
    lines,
  );
}

export function cii({ lines = '', settlement = '', totals = '', type = '380' } = {}) {
  return tag(
    'CrossIndustryInvoice xmlns:n="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"',
    tag('ExchangedDocument', tag('ID', '007'), tag('TypeCode', type), tag('IssueDateTime/DateTimeString', '20260302')),
    tag(
      'SupplyChainTradeTransaction',
      lines,
      tag('ApplicableHeaderTradeAgreement/SellerTradeParty/Name', 'Brindlewick Fasteners Ltd'),
      tag(
        'ApplicableHeaderTradeSettlement',
        tag('InvoiceCurrencyCode', 'EUR'),
        settlement,
        tag('SpecifiedTradeSettlementHeaderMonetarySummation', totals, tag('GrandTotalAmount', '1200.00')),
      ),
    ),
  );
}

export const PRINTED = `Brindlewick Fasteners Ltd\tINVOICE
VAT No: GB111
Invoice number: BF-501\tDate: 2 March 2026
Your order: PO-1042
Item\tQuantity\tPrice\tAmount
Brackets\t100\t10.00\t1,000.00
Net\t1,000.00
VAT 20%\t200.00
Total\tEUR 1,200.00
IBAN: GB82 WEST 1234 5698 7654 32`;

/** The invoice with two addresses side by side, and no label for either. */
export const unlabelled = (left: string, right: string) =>
  `${left}\t\t${right}\n4 Mill Road\t\t12 Dock Road\nLeeds LS1 4AB\t\tHull HU1 2CD\n\n\nINVOICE\n${PRINTED.slice(PRINTED.indexOf('Invoice number'))}`;

/** The pages of an invoice with 50 lines on each. */
export function longInvoice(pages: number) {
  const [head, foot] = PRINTED.split('Brackets\t100\t10.00\t1,000.00\n');
  const line = (at: number) => `Bracket ${at}, zinc plated\t${(at % 50) + 1}\t10.00\t${(at % 50) + 1}0.00\n`;
  const net = pages * 12_750;
  const totals = foot!
    .replace('1,000.00', `${net}.00`)
    .replace('1,200.00', `${(net / 5) * 6}.00`)
    .replace('\t200.00', `\t${net / 5}.00`);
  return Array.from({ length: pages }, (_, page) => {
    const lines = Array.from({ length: 50 }, (_line, at) => line(page * 50 + at)).join('');
    return head + lines + (page === pages - 1 ? totals : '');
  });
}
