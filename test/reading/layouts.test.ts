import { describe, expect, it } from 'vitest';
import type { Word } from '../../src/reconcile/reading/page/page.js';
import { readPrinted } from '../../src/reconcile/reading/read-printed.js';
import { byCode, pagesOf } from './pages.js';

const FIRM = 'Brindlewick Ltd\n4 Mill Road\nwww.brindlewick.example\n\n';
const FACTS = 'Invoice no: BF-501\nDate: 2 March 2026\n\n';
const HEADINGS = 'Description\tQty\tUnit price\tAmount\n';
const ROWS = 'Bolts\t2\t50.00\t100.00\nNuts\t3\t10.00\t30.00\n';
const sums = (...rows: string[]) => rows.map((row) => `\t\t${row.replace('|', '\t')}\n`).join('');
const SUMS = sums('Subtotal|130.00', 'VAT 20%|26.00', 'Total|£156.00');
const BODY = HEADINGS + ROWS + SUMS;
const messages = (text: string) => byCode(text).doubts.map(({ message }) => message);
const proved = (invoice: object) => ({ doubts: [], invoice });

describe('lines', () => {
  it.each([
    [
      'amounts with tax',
      'Description\tQty\tUnit price\tVAT\tAmount\nBolts\t2\t50.00\t20%\t120.00\nNuts\t3\t10.00\t20%\t36.00\n',
    ],
    ['no amounts', 'Description\tQty\t\tUnit price\nBolts\t2\t\t50.00\nNuts\t3\t\t10.00\n'],
    [
      'counts among their words',
      'Description\t\tUnit price\tAmount\n2 x Bolts\t\t50.00\t100.00\nNuts x3\t\t10.00\t30.00\n',
    ],
    [
      'counts beside their prices',
      'Description\t\tQty x price\tAmount\nBolts\t\t2 x £50.00\t100.00\nNuts\t\t3 x £10.00\t30.00\n',
    ],
    [
      'hours and minutes',
      'Description\tTime\tRate\tAmount\nDrafting\t2:00\t50.00\t100.00\nCalls\t3:00\t10.00\t30.00\n',
    ],
    ['figures under their words', `${HEADINGS}Bolts\n\t2\t50.00\t100.00\nNuts\n\t3\t10.00\t30.00\n`],
    ['a heading that gives their sum', `${HEADINGS}Hardware\t\t\t130.00\n${ROWS}`],
    ['empty rows of a form', `No.\tItem\tQty\tPrice\tAmount\n${ROWS.replace(/^\w/gm, '1\t$&')}3\t\t\t\t0.00\n`],
    ['headings that are compounds', `Leistungsbezeichnung\tMengen\tNettostückpreis\tPositionsgesamtbetrag\n${ROWS}`],
  ])('may have %s', (_, lines) => {
    const [bolts, nuts] = [
      { quantity: '2', unitPrice: '50.00', amount: '100.00' },
      { quantity: '3', unitPrice: '10.00', amount: '30.00' },
    ];
    expect(byCode(FIRM + FACTS + lines + SUMS)).toMatchObject(proved({ netTotal: '130.00', lines: [bolts, nuts] }));
  });

  it('are known by their product when a cell says "Tax"', () => {
    const lines = 'Item\tQty\tPrice\tDiscount\tTaxes\tAmount\nBolts\t2\t50.00\t10\tTax 20%\t90.00\n';
    expect(byCode(FIRM + FACTS + lines + sums('Tax|18.00', 'Total|£108.00'))).toMatchObject(
      proved({ lines: [{ discount: '10.00' }] }),
    );
  });

  it('include a charge in the table, and not one among the totals', () => {
    const total = sums('Total|£140.00');
    const table = FIRM + FACTS + HEADINGS + ROWS;
    expect(byCode(`${table}Shipping\t\t\t10.00\n${total}`)).toMatchObject(proved({ lines: [{}, {}, {}], charges: [] }));
    expect(byCode(table + sums('Shipping|10.00') + total)).toMatchObject(proved({ lines: [{}, {}], charges: [{}] }));
  });

  it('go on after the subtotal of a section', () => {
    const sections = `${HEADINGS}Bolts\t2\t50.00\t100.00\n${sums('Subtotal|100.00')}Sorting\t\t\t30.00\n${sums('Subtotal|30.00')}`;
    expect(byCode(FIRM + FACTS + sections + SUMS)).toMatchObject(proved({ lines: [{}, { amount: '30.00' }] }));
  });

  it('may follow the summary, each over its own charges and tax', () => {
    const service = (name: string, net: number) =>
      `${name}\t£${net * 1.2}.00\nCharges\t£${net}.00\nTax\t£${net / 5}.00\n`;
    const bill = `Charges\t£130.00\nTax\t£26.00\nTotal for this invoice\t£156.00\n${service('Compute', 100)}${service('Storage', 30)}`;
    expect(byCode(FIRM + FACTS + bill)).toMatchObject(
      proved({ taxTotal: '26.00', pricesIncludeTax: true, lines: [{ amount: '120.00' }, { amount: '36.00' }] }),
    );
  });
});

describe('an amount in unknown words', () => {
  it('is no last line when it may be the tax', () => {
    const list = 'Description\tAmount\nBolts\t100.00\nNuts\t30.00\nMervardesskatt\t26.00\nTotal\t£156.00';
    expect(messages(FIRM + FACTS + list)).toEqual(['The last line may be the tax.']);
  });

  it('is no payment when it is the discount for paying early', () => {
    const terms = '2% cash discount within 10 days\n\nSaved by then\t3.12\nAmount due by 12 March\t152.88';
    expect(byCode(FIRM + FACTS + BODY + terms)).toMatchObject(proved({ prepaid: null, amountDue: '156.00' }));
  });
});

describe('totals', () => {
  const read = (...rows: string[]) => byCode(FIRM + FACTS + HEADINGS + ROWS + sums(...rows));

  it.each<[string[], object]>([
    [['Subtotal|130.00', 'Discount|10%', 'VAT|20%', 'Total|£140.40'], { netTotal: '117.00', taxTotal: '23.40' }],
    [['Subtotal|130.00', 'VAT|26.00', 'Paid|56.00', 'Balance due|£100.00'], { grossTotal: '156.00', prepaid: '56.00' }],
    [['Net|130.00', 'VAT paid|26.00', 'Total paid with VAT|£156.00'], { taxTotal: '26.00', grossTotal: '156.00' }],
    [['Gross amount|130.00', 'VAT|26.00', 'Net amount|£156.00'], { netTotal: '130.00', grossTotal: '156.00' }],
    [['Subtotal|130.00', 'CGST9|11.70', 'SGST9|11.70', 'Total|£153.40'], { taxTotal: '23.40' }],
    [['Subtotal|130.00', 'Taxes and fees|26.00', 'Total|£156.00'], { taxTotal: '26.00', charges: [] }],
    [['Subtotal|130.00', 'Spring deal|-30.00', 'VAT|20.00', 'Total|£120.00'], { allowances: [{ amount: '30.00' }] }],
    [['Subtotal|130.00', 'Mervardesskatt 25%|32.50', 'Total|£162.50'], { netTotal: '130.00', taxTotal: '32.50' }],
    [
      ['VAT|26.00', 'Total|£156.00', 'Withholding tax|-13.00', 'Amount due|143.00'],
      { grossTotal: '156.00', amountDue: '143.00' },
    ],
    [['Total|£130.00'], { taxTotal: '0.00', amountDue: '130.00' }],
  ])('may be %j', (rows, invoice) => expect(read(...rows)).toMatchObject(proved(invoice)));

  it.each([
    [['Subtotal|130.00', 'VAT|20%', 'Total|£157.00']],
    [['Total|£130.00', 'Varav mervardesskatt|26.00']],
    [['Net|130.00', 'VAT|26.00', 'Withholding tax|-13.00', 'Total|£143.00']],
  ])('are doubted as %j', (rows) => expect(read(...rows).doubts).not.toEqual([]));

  it('may have the thin space that TeX leaves after a comma', () => {
    const pages = pagesOf(`${FIRM}${FACTS}${HEADINGS}Bolts\t2\t50, 25\t100, 50\n${sums('Total EUR|100, 50')}`);
    for (const word of pages[0]!.words) if (word.text.endsWith(',')) word.width += 2.7;
    expect(readPrinted(pages)[0]!.reading).toMatchObject(proved({ grossTotal: '100.50' }));
  });
});

describe('the head', () => {
  it.each([
    'Invoice (BF-501)\nDate: 20260302',
    'Invoice no: BF-501 / 02.03.2026',
    'I N V O I C E\nN°BF-501\nIssue date of the invoice: 2 March 2026',
    'Receipt\nInvoice number: BF-501\nDate paid: 2 March 2026',
    'Invoice #9571\nInvoice: BF-501\nOrder ID: 9571\nDate: 2 March 2026',
    'Invoice no / Fakturanr: BF-501\nInvoice date and time: 2 March 2026 10:30',
    'Invoice\n#BF-501 · Mar 2, 2026',
    'Receipt\nInvoice number: BF-501\nReceipt number: 2211\nDate: Mon Mar 2 10:00:00 UTC 2026',
    'INVOCE\nNo: BF-501\nInvoice date\n/ Delivery date\t2 March 2026',
  ])('may be %j', (facts) => {
    expect(byCode(`${FIRM}${facts}\n\n${BODY}`)).toMatchObject(
      proved({ invoiceNumber: 'BF-501', issueDate: '2026-03-02' }),
    );
  });

  it('has a likely number and date filled in, with a doubt, where no label names them', () => {
    const { invoice, doubts } = byCode(`${FIRM}Invoice\n\nBooking: BF-501\nDrawn up: 2 March 2026\n\n${BODY}`);
    expect(invoice).toMatchObject({ invoiceNumber: 'BF-501', issueDate: '2026-03-02' });
    expect(doubts.map(({ message }) => message)).toEqual([
      'No label says which is the invoice number.',
      'No label says which is the date.',
    ]);
  });

  it.each(['Your reference: AX-7712', 'Reference: AX-7712', 'Blanket purchase agreement: 7712', 'Order no: XKBKNABJK'])(
    'leaves "%s" to the model, unless it names an order too',
    (fact) => {
      expect(messages(`${FIRM}${fact}\n${FACTS}${BODY}`)).toEqual([
        'The document has a reference that may be an order.',
      ]);
      expect(messages(`${FIRM}${fact}\nYour order: 4500012\n${FACTS}${BODY}`)).toEqual([]);
    },
  );

  it.each(['Our order no: 7712', 'Your reference: Jo Marsh', 'Reference: BF-501'])('has no order in "%s"', (fact) => {
    expect(byCode(`${FIRM}${fact}\n${FACTS}${BODY}`)).toMatchObject(proved({ orderReference: null }));
  });
});

describe('the supplier', () => {
  const BUYER = '\n\n\nBill to\nHarbour Foods Ltd\n12 Dock Road\n\n';

  it.each([
    ['Vogel, Marsh and Pike\n4 Mill Road', 'Vogel, Marsh and Pike'],
    ['Vogel Joinery\nLimited\n4 Mill Road', 'Vogel Joinery Limited'],
    ['From: Vogel Joinery Ltd trading from its yard\n4 Mill Road', 'Vogel Joinery Ltd'],
    ['Vogel Joinery\nOld Market\nPh. No. 2328448', 'Vogel Joinery'],
    ['Company: Vogel Joinery\nAddress: 4 Mill Road', 'Vogel Joinery'],
    ['Vogel Joinery\n2 Oak Park\nGalway', 'Vogel Joinery'],
    ['Vogel Joinery\nVia Roma, 16 - 20121 Milano', 'Vogel Joinery'],
  ])('is found in %j', (head, supplier) =>
    expect(byCode(head + BUYER + FACTS + BODY)).toMatchObject(proved({ supplier })),
  );

  it.each([
    [
      'the one name, under an address that has none',
      '4 Mill Road\t\nLeeds LS1 4AB\n\n\n\tHarbour Ltd\n\t12 Dock Road\n\tVAT no: GB222\n\n',
    ],
    ['an e-mail address under one of two names', 'Vogel Ltd\tHarbour Ltd\n4 Mill Road\tjo@harbour.example\n\n'],
    [
      'a first name where an address to post to stands',
      `${'\n'.repeat(7)}Harbour Ltd\n12 Dock Road\n\n\nVogel Ltd\n4 Mill Road\n\n`,
    ],
  ])('is not told by %s', (_, head) => {
    expect(messages(head + FACTS + BODY)).toEqual(['The page does not make clear who the supplier is.']);
  });

  it('settles a dollar by American style only where nothing shows another country', () => {
    const american = FIRM + FACTS.replace('2 March', 'March 2,') + BODY.replace('£', '$');
    expect(byCode(american)).toMatchObject(proved({ currency: 'USD' }));
    expect(byCode(american.replace('Mill Road', 'Mill Road, Toronto'))).toMatchObject(proved({ currency: 'CAD' }));
    expect(messages(american.replace('VAT', 'GST'))).toEqual(['The currency can be read in more than one way.']);
  });

  it('is no heading of a table under the lines', () => {
    expect(byCode(`${FACTS}${BODY}\nHSN/SAC\n4011 Tyres`).invoice?.supplier).toBeNull();
  });

  it('settles a dollar when it is in the United States', () => {
    const between = (from: string, to: string) =>
      `Vogel Inc.\n4 Mill Road\n${from}${BUYER.trimEnd()}\n${to}\n\n${FACTS}${BODY.replace('£', '$')}`;
    expect(byCode(between('Salem, Oregon', 'Toronto, Canada'))).toMatchObject(proved({ currency: 'USD' }));
    expect(messages(between('Toronto, Canada', 'Salem, Oregon'))).toEqual([
      'The currency can be read in more than one way.',
    ]);
  });
});

describe('places on the page', () => {
  /** Moves or resizes the first word with each of these texts. */
  function readWith(text: string, changes: Record<string, (word: Word) => Partial<Word>>) {
    const pages = pagesOf(text);
    for (const [wanted, change] of Object.entries(changes)) {
      const word = pages[0]!.words.find((one) => one.text === wanted)!;
      Object.assign(word, change(word));
    }
    return readPrinted(pages)[0]!.reading;
  }
  const right = (points: number) => (word: Word) => ({ x: word.x + points });
  const NUMBERED = proved({ invoiceNumber: 'BF-501', issueDate: '2026-03-02' });

  it('keep a value in its row beside a large title', () => {
    const text = `${FIRM}Invoice\tClient ID:\tMK-5646\n\tInvoice ID:\tBF-501\nDate: 2 March 2026\n\n${BODY}`;
    expect(readWith(text, { Invoice: () => ({ size: 24 }), 'BF-501': right(8) })).toMatchObject(NUMBERED);
  });

  it('join "N" to its number across a raised "o"', () => {
    const text = `${FIRM}Invoice\n\nN o BF-501\nDate: 2 March 2026\n\n${BODY}`;
    const reading = readWith(text, { o: ({ x, y }) => ({ x: x - 4, y: y - 4, size: 6 }) });
    expect(reading).toMatchObject(NUMBERED);
  });

  it('find a value at the far corner of its box', () => {
    const text = `${FIRM}Invoice no\tDate\nBF-501\t2026-03-02\n\n${BODY}`;
    expect(readWith(text, { 'BF-501': right(120) })).toMatchObject(NUMBERED);
  });

  it('find the parties under labels that are centred over them', () => {
    const text = `${FACTS}Seller\t\tBuyer\nMarsh Ltd\t\tReed Ltd\n4 Mill Road\t\t12 Dock Road\n\n${BODY}`;
    const reading = readWith(text, { Seller: right(70), Buyer: right(70) });
    expect(reading).toMatchObject(proved({ supplier: 'Marsh Ltd', buyer: 'Reed Ltd' }));
  });

  it('keep apart labels in a list that together would spell another', () => {
    const text = `${FIRM}${FACTS}Client Reed\nAddress 12-Dock-Road\n\n${BODY}`;
    const reading = readWith(text, { Reed: right(24), '12-Dock-Road': right(20) });
    expect(reading).toMatchObject(proved({ buyer: 'Reed' }));
  });

  it('take initials in large type for the firm under them', () => {
    const text = `BFL\n\nBrindlewick Fasteners Ltd\n4 Mill Road\n\n${FACTS}Reed Foods\n12 Dock Road\n\n${BODY}`;
    expect(readWith(text, { BFL: () => ({ size: 20 }) })).toMatchObject(
      proved({ supplier: 'Brindlewick Fasteners Ltd' }),
    );
  });

  it('take an amount in large type under the subtotal for the total', () => {
    const text = `${FIRM + FACTS + HEADINGS + ROWS}${sums('Subtotal|130.00', 'Adjustments|-10.00')}\n\n\n\n\n${sums('|£120.00')}`;
    expect(byCode(text).doubts).not.toEqual([]);
    expect(readWith(text, { '£120.00': () => ({ size: 16 }) })).toMatchObject(proved({ grossTotal: '120.00' }));
  });

  function readUnderLogo(logo: string, head: string) {
    const [page] = pagesOf(`\n\n${head}\n\n${FACTS}Bill to\nReed Ltd\n12 Dock Road\n\n${BODY}`);
    const pictured = [{ ...page!.words[0]!, text: logo, y: 36, size: 14, confidence: 96 }];
    return readPrinted([{ ...page!, pictured }])[0]!.reading;
  }

  it('take a logo for the supplier only where its web site bears it out', () => {
    expect(readUnderLogo('Brindlewick', '4 Mill Road\nwww.brindlewick.example')).toMatchObject(
      proved({ supplier: 'Brindlewick' }),
    );
    expect(readUnderLogo('Brindlewick', '4 Mill Road').doubts).not.toEqual([]);
  });

  it('leave open the words between a logo and its address', () => {
    expect(readUnderLogo('Brindlewick', 'Managing Agents\n4 Mill Road').doubts).not.toEqual([]);
  });

  it('leave open a headline that nothing else on the page bears out', () => {
    const reading = readWith(`Reed\n\n${FACTS}${BODY}`, { Reed: () => ({ size: 20 }) });
    expect(reading.doubts).toMatchObject([{ message: expect.stringContaining('who the supplier is') }]);
  });
});
