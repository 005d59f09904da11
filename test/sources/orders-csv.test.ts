import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNumber } from '../../src/reconcile/sources/numbers.js';
import { readOrdersCsv } from '../../src/reconcile/sources/orders-csv.js';
import { csv, inputError, order } from './files.js';

const HEADER = 'order_id,supplier,currency,item,description,quantity,unit_price';
const CLEAN = `${HEADER}\n004711,Müller GmbH,EUR,007,Träger,1500,1234.50\n`;
const read = (content: string | Uint8Array) => readOrdersCsv(csv(content));
const priced = (...cells: string[]) =>
  [HEADER.replaceAll(',', ';'), ...cells.map((cell) => `1;A;EUR;;x;${cell}`)].join('\n');

test.each(
  Object.entries({
    clean: CLEAN,
    'a byte-order mark and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
    'UTF-16 with tabs': Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
    'sep= and decimal commas': `sep=;\n${CLEAN.replaceAll(',', ';').replace('1500;1234.50', '1.500;1.234,50 €')}`,
    'thousands commas': CLEAN.replace('1500,1234.50', '"1,500","1,234.50"'),
    'a title, empty rows and a total': `Orders; March, 2026\n\n${CLEAN},,,\n  \n${HEADER}\nTotal,,,,,1500,1234.50`,
    'trailing separators': CLEAN.replaceAll('\n', ',\n'),
    'other headings': CLEAN.replace(HEADER, 'PO #, Vendor Name ,CCY,SKU,Short Text,Qty.,Net Price'),
    'zeros kept by formula': CLEAN.replace('004711', '="004711"').replace('007', '"=""007"""'),
    'numbers as floats': CLEAN.replace('004711', '004711.0').replace('1500', '1.5E+03'),
  }),
)('reads %s', async (_, content) => {
  const line = {
    line: '1',
    item: '007',
    description: 'Träger',
    quantity: '1500',
    unit: null,
    unitPrice: '1234.50',
    taxRate: null,
  };
  expect(await read(content)).toEqual([order('004711', { supplier: 'Müller GmbH', lines: [line] })]);
});

test('gathers an order from rows that are apart', async () => {
  const [first, second] =
    await read(`supplier,order_id,supplier_aliases,supplier_tax_id,iban,currency,status,line,description,quantity,unit,unit_price,tax_rate
Total,PO-1,"Total, SA;TE",FR1,A1,eur,open,00010,"12"" pipe",2,m,3.00,20%
B,PO-2,,NULL,N/A,USD,#N/A,,6" pipe,1,,1,
,PO-1,,,A2|A1,,,00020,,1,,-0.50,`);
  expect(first).toEqual({
    orderId: 'PO-1',
    supplier: 'Total',
    supplierAliases: ['Total, SA', 'TE'],
    supplierTaxId: 'FR1',
    accounts: ['A1', 'A2'],
    currency: 'EUR',
    status: 'open',
    lines: [
      {
        line: '00010',
        item: null,
        description: '12" pipe',
        quantity: '2',
        unit: 'm',
        unitPrice: '3.00',
        taxRate: '20',
      },
      { line: '00020', item: null, description: '', quantity: '1', unit: null, unitPrice: '-0.50', taxRate: null },
    ],
  });
  expect(second).toMatchObject({
    supplierTaxId: null,
    accounts: [],
    status: '#N/A',
    lines: [{ description: '6" pipe' }],
  });
});

test('takes a price base and a discount out of the price', async () => {
  const [found] = await read(`${HEADER},Price Unit,Discount %\n1,A,EUR,,x,5,1000.00,100,10`);
  expect(found?.lines[0]?.unitPrice).toBe('9');
});

test('lets each column have its own decimal mark', async () => {
  const [found] = await read(priced('1.250;1.250', '2,5;2.5'));
  expect(found?.lines[0]).toMatchObject({ quantity: '1250', unitPrice: '1.250' });
});

test.each([
  [
    priced('1;1.234'),
    'line 2, column 7 (unit_price): "1.234" could be 1234 or a decimal. Write 1234 for the one, or 1.2340',
  ],
  [priced('1;1,5', '1;2,5', '1;3.5'), 'line 4, column 7 (unit_price): "3.5" does not use'],
  [priced('1$0;1'), '"1$0" is not a number'],
  [priced(';1'), 'column 6 (quantity): a value is needed'],
  [`Title\r\n${HEADER}\r\n1,A,EUR,,"a\r\nb",1,1\r\n\r\n1,A,EUR,,x,ten,1`, 'line 6, column 6 (quantity): "ten"'],
  [`${CLEAN}2,A,EUR,,Bolt, 5,100,2.00`, 'line 3, column 8: the header has only 7 columns'],
  [`${CLEAN}2,A,EUR,,"Bolt,1,1\n3,A,EUR,,x,1,1`, 'line 3: a quotation mark is never closed'],
  [`${CLEAN}2,A,EUR,,"Bolt,1,1\n3,A,EUR,,6" pipe,1,1`, 'line 3, column 5: a quotation mark is not closed'],
  [`${CLEAN}004711,Other,EUR,,x,1,1`, '"Other" differs from "Müller GmbH" on line 2'],
  [`${CLEAN}4.5E+09,A,EUR,,x,1,1`, 'a spreadsheet has rounded this'],
  [`${CLEAN}none,A,EUR,,x,1,1`, '"none" is not an order number'],
  [`${CLEAN}2,A,\u001b[2J,,x,1,1`, '" [2J" is not a currency code'],
  [`${HEADER},line\n1,A,EUR,,x,1,1,10\n1,A,EUR,,x,1,1,010`, 'already has a line "010", on line 2'],
  [`${HEADER},discount\n1,A,EUR,,x,1,1,5`, 'a percentage or an amount'],
  [CLEAN.replace('unit_price', 'price,unit cost'), '"price" and "unit cost" could both be unit_price'],
  [CLEAN.replace('currency', 'money'), 'line 1: the header lacks currency'],
  [Buffer.from(CLEAN, 'latin1'), 'Save the file as "CSV UTF-8"'],
  [HEADER, 'no orders'],
  ['', 'has no header'],
])('names the fault: %#', async (content, message) => {
  await expect(read(content)).rejects.toMatchObject(inputError(message));
});

test('lists the first bad rows, with the file, and counts the rest', async () => {
  const path = csv(priced(...Array(20).fill('x;1')));
  const lines = await readOrdersCsv(path).catch((error) => error.message.split('\n'));
  expect(lines).toHaveLength(9);
  expect(lines[0]).toBe(`${path}, line 2, column 6 (quantity): "x" is not a number.`);
  expect(lines[8]).toBe('And 12 more.');
});

test('reads a number as each locale prints it', () => {
  const locales = fc.constantFrom(['en', '.'], ['en-IN', '.'], ['de-CH', '.'], ['de', ','], ['fr', ','], ['sv', ',']);
  const property = fc.property(fc.integer(), locales, (cents, [locale, mark]) => {
    const printed = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
    expect(parseNumber(printed, mark)).toBe((cents / 100).toFixed(2));
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});
