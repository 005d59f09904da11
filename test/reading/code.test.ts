import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readPrinted } from '../../src/reconcile/reading/read-printed.js';
import { ACCOUNT_A, ACCOUNT_B, longInvoice, PRINTED, unlabelled } from './make.js';
import { byCode, pagesOf } from './pages.js';

const messages = (text: string, confidence?: number) =>
  byCode(text, confidence)
    .doubts.map(({ message }) => message)
    .join('\n');
const [HEAD] = PRINTED.split('Item\t');

it('reads an invoice whole', () => {
  expect(byCode(PRINTED)).toMatchObject({
    method: 'text',
    readBy: 'code',
    doubts: [],
    pages: [1, 1],
    invoice: {
      documentType: 'invoice',
      purpose: 'ordinary',
      invoiceNumber: 'BF-501',
      issueDate: '2026-03-02',
      supplier: 'Brindlewick Fasteners Ltd',
      supplierTaxIds: ['GB111'],
      accounts: [ACCOUNT_A],
      currency: 'EUR',
      orderReference: 'PO-1042',
      netTotal: '1000.00',
      taxTotal: '200.00',
      grossTotal: '1200.00',
      settledBy: null,
      lines: [{ description: 'Brackets', quantity: '100', unitPrice: '10.00', amount: '1000.00', taxRate: '20' }],
    },
  });
});

it.each([
  [
    'German',
    'Rechnungs-Nr.|Rechnungsdatum|Ihre Bestellung|Bezeichnung|Menge|Einzelpreis|Gesamt|Summe netto|zzgl. MwSt.|Gesamtbetrag',
  ],
  ['French', "Facture n°|Date d'émission|Votre commande|Désignation|Qté|P.U. HT|Montant HT|Total HT|TVA|Net à payer"],
  [
    'Dutch',
    'Factuurnummer|Factuurdatum|Inkooporder|Omschrijving|Aantal|Prijs|Bedrag|Totaal excl. btw|Btw|Totaal incl. btw',
  ],
  ['Spanish', 'Nº de factura|Fecha|Su pedido|Concepto|Cantidad|Precio|Importe|Base imponible|IVA|Total factura'],
  ['Italian', 'Fattura n.|Data|Vs. ordine|Descrizione|Q.tà|Prezzo|Importo|Imponibile|IVA|Totale documento'],
])('reads labels in %s', (_, labels) => {
  const [number, date, order, text, quantity, price, amount, net, tax, gross] = labels.split('|');
  const page = `Acme S.A.\tinfo@acme.example\n${number}\t${date}\t${order}\n17/26\t02/03/2026\t4500012
${text}\t${quantity}\t${price}\t${amount}\nZ 40\t4\t312,50\t1.250,00\n\t\t${net}\t1.250,00\n\t\t${tax} 20 %\t250,00\n\t\t${gross}\t1.500,00 €`;
  expect(byCode(page)).toMatchObject({
    doubts: [],
    invoice: {
      invoiceNumber: '17/26',
      issueDate: '2026-03-02',
      orderReference: '4500012',
      grossTotal: '1500.00',
      lines: [{ quantity: '4', unitPrice: '312.50' }],
    },
  });
});

it('reads a label that wraps in its column as one', () => {
  const facts = 'Invoice number: BF-501\nDate\tDate of\ndue\tissue\n1 April 2026\t2 March 2026';
  expect(byCode(PRINTED.replace(/Invoice number.*/, facts))).toMatchObject({
    doubts: [],
    invoice: { issueDate: '2026-03-02', dueDate: '2026-04-01' },
  });
});

describe('lines and sums', () => {
  const drafts = fc.record({
    lines: fc.array(
      fc.record({
        quantity: fc.integer({ min: 1, max: 400 }),
        cents: fc.integer({ min: 100, max: 90_000 }),
        off: fc.constantFrom(0, 0, 10),
      }),
      { minLength: 1, maxLength: 6 },
    ),
    order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    freight: fc.constantFrom(0, 1250),
  });
  type Draft = typeof drafts extends fc.Arbitrary<infer Value> ? Value : never;

  /** `slip` is added to the printed figure at that position among the amounts. */
  function print({ lines, order, freight }: Draft, slipAt = -1) {
    let printed = 0;
    const money = (cents: number) => ((cents + (printed++ === slipAt ? 100 : 0)) / 100).toFixed(2);
    const amounts = lines.map(({ quantity, cents, off }) => Math.round(quantity * cents * (1 - off / 100)));
    const net = amounts.reduce((sum, amount) => sum + amount, freight);
    const tax = Math.round(net / 5);
    const row = (cells: string[]) => [...order.map((at) => cells[at]), cells[4]].join('\t');
    const rows = [
      row(['Description', 'Qty', 'Unit price', 'Discount', 'Amount']),
      ...lines.map(({ quantity, cents, off }, at) =>
        row([
          `Part ${'ABCDEF'[at]}`,
          `${quantity}`,
          (cents / 100).toFixed(2),
          off ? `${off}%` : '',
          money(amounts[at]!),
        ]),
      ),
      ...(freight ? [`\t\t\tFreight\t${money(freight)}`] : []),
      `\t\t\tNet\t${money(net)}\n\t\t\tVAT 20%\t${money(tax)}\n\t\t\tTotal EUR\t${money(net + tax)}`,
    ];
    return { text: HEAD + rows.join('\n'), gross: ((net + tax) / 100).toFixed(2), figures: printed };
  }

  it('are read with their columns in any order', () => {
    fc.assert(
      fc.property(drafts, (draft) => {
        const { text, gross } = print(draft);
        const lines = draft.lines.map(({ quantity, cents }) => ({
          quantity: `${quantity}`,
          unitPrice: (cents / 100).toFixed(2),
        }));
        expect(byCode(text)).toMatchObject({ doubts: [], invoice: { grossTotal: gross, lines } });
      }),
      { seed: 15, numRuns: 60 },
    );
  });

  it('are doubted when any one amount is off', () => {
    fc.assert(
      fc.property(
        drafts,
        fc.nat(),
        (draft, at) => void expect(messages(print(draft, at % print(draft).figures).text)).not.toBe(''),
      ),
      { seed: 15, numRuns: 60 },
    );
  });

  it.each<[string, string, object]>([
    [
      'prices that include tax',
      'Brackets\t100\t12.00\t1,200.00\nTotal\tEUR 1,200.00\nIncluding VAT 20%\t200.00',
      { pricesIncludeTax: true, netTotal: '1000.00' },
    ],
    ['a price per 100', 'Screws\t500\t8.00 / 100\t40.00\nTotal\tEUR 40.00', { lines: [{ priceBase: '100' }] }],
    [
      'a discount with a minus',
      'Valves\t50\t8.00\t400.00\nDiscount\t-40.00\nNet\t360.00\nVAT 19%\t68.40\nTotal EUR\t428.40',
      { allowances: [{ amount: '40.00' }] },
    ],
    [
      'a credit marked "cr"',
      'Valves\t50\t8.00\t400.00 cr\nNet\t400.00 cr\nVAT 19%\t76.00 cr\nTotal EUR\t476.00 cr',
      { documentType: 'credit-note', grossTotal: '-476.00' },
    ],
    [
      'a deposit',
      'Valves\t50\t8.00\t400.00\nTotal EUR\t400.00\nDeposit paid\t-100.00\nBalance due\t300.00',
      { prepaid: '100.00', amountDue: '300.00' },
    ],
    [
      'totals under their labels',
      'Valves\t50\t8.00\t400.00\n\tNet\tVAT\tTotal\n\t400.00\t76.00\tEUR 476.00',
      { taxTotal: '76.00', lines: [{}] },
    ],
    [
      'a charge among totals side by side',
      'Valves\t50\t8.00\t400.00\nGoods\tFreight\tNet\tVAT\tTotal\n400.00\t10.00\t410.00\t82.00\tEUR 492.00',
      { netTotal: '410.00', taxTotal: '82.00', lines: [{}] },
    ],
    [
      'two rates',
      'Valves\t50\t8.00\t400.00\nBooks\t1\t100.00\t100.00\nVAT 19% of 400.00\t76.00\nVAT 7% of 100.00\t7.00\nTotal EUR\t583.00',
      { netTotal: '500.00', taxTotal: '83.00' },
    ],
  ])('may have %s', (_, body, invoice) => {
    expect(byCode(`${HEAD}Item\tQuantity\tPrice\tAmount\n${body}`)).toMatchObject({ doubts: [], invoice });
  });

  it('have no limit on their number, and size the reply that the model is given room for', () => {
    const [long, short] = [longInvoice(8).join('\f'), PRINTED].map((text) => readPrinted(pagesOf(text))[0]!);
    expect(long!.reading).toMatchObject({ doubts: [], pages: [1, 8], invoice: { grossTotal: '122400.00' } });
    expect(long!.reading.invoice!.lines).toHaveLength(400);
    expect(long!.question.maxTokens).toBe(9000);
    expect(short!.question.maxTokens).toBeLessThan(2000);
  });
});

it.each([
  ['two numbers', `Invoice no: BF-502\n${PRINTED}`, /number can be read in more than one way/],
  ['a date that may be either', PRINTED.replace('2 March 2026', '02/03/2026'), /date can be read in more than one way/],
  ['a dollar of no country', PRINTED.replace('EUR ', '$'), /currency can be read in more than one way/],
  [
    'two firms, either of which may be the supplier',
    PRINTED.replace('INVOICE\nVAT No: GB111', 'Larkmoor Ltd\tINVOICE'),
    /who the supplier is/,
  ],
  ['a second total', `${PRINTED}\nTotal\tEUR 300.00`, /a total/],
])('leaves %s to the model', (_, text, message) => expect(messages(text)).toMatch(message));

it.each([
  ['ORDER CONFIRMATION', 'order'],
  ['Angebot', 'quotation'],
  ['Bon de livraison', 'delivery-note'],
  ['PAYMENT REMINDER', 'reminder'],
  ['Pro forma invoice', 'pro-forma'],
  ['Anzahlungsrechnung', 'deposit'],
  ['INVOICE\nThis is not an invoice.', 'unknown'],
  ['INVOICE\nDelivery note: DN-7\tQuote no. 55', 'ordinary'],
])('knows what "%s" is', (title, purpose) =>
  expect(byCode(PRINTED.replace('INVOICE', title)).invoice?.purpose).toBe(purpose),
);

it.each([
  ['PAID', 'payment'],
  ['PAID BY CREDIT CARD - DO NOT PAY', 'payment'],
  ['Payment method: Direct debit', 'direct-debit'],
  [`Wir ziehen den Betrag per Lastschrift von Ihrem Konto mit IBAN ${ACCOUNT_B} ein.`, 'direct-debit'],
  ['UNPAID', null],
  ['To be paid by 1 April.', null],
  ['Invoices must be paid in full within 30 days.', null],
  ['The goods remain ours until they are paid in full.', null],
  ['If you have already paid, please ignore this.', null],
  ['Die Ware bleibt unser Eigentum, bis sie vollständig bezahlt ist.', null],
  ['You may pay by transfer or direct debit.', null],
  ['A fee will be charged to your account for returned cheques.', null],
  ['Wir buchen Ihre Zahlung nach Eingang.', null],
  ['The pallets will be collected on Friday.', null],
])('takes "%s" to mean that it is settled by %s', (remark, settledBy) => {
  expect(byCode(`${PRINTED}\n${remark}`).invoice).toMatchObject({ settledBy, accounts: [ACCOUNT_A] });
});

it('parts a file into its invoices, and keeps a second page, an annex and a copy with their invoice', () => {
  const second = PRINTED.replace('BF-501', 'BF-502');
  const [one, two] = longInvoice(2).map((page) => page.replace('BF-501', 'BF-503'));
  const documents = readPrinted(pagesOf([PRINTED, 'DELIVERY NOTE\nNo: DN-7', second, second, one, two].join('\f')));
  expect(documents.map(({ reading }) => [reading.invoice?.invoiceNumber, reading.pages, reading.doubts])).toEqual([
    ['BF-501', [1, 2], []],
    ['BF-502', [3, 4], []],
    ['BF-503', [5, 6], []],
  ]);
});

describe('a scan', () => {
  it('is proved when its sums come out to the cent', () => {
    expect(byCode(PRINTED, 95)).toMatchObject({ method: 'scan', readBy: 'ocr', doubts: [] });
    expect(messages(PRINTED.replace('1,200.00', '1,200.01'))).toBe('');
    expect(messages(PRINTED.replace('1,200.00', '1,200.01'), 95)).toMatch(/do not come to/);
  });

  it('is doubted where no sum proves a figure, or a value is hard to read', () => {
    expect(messages(PRINTED.replace('\t10.00', '\t'), 95)).toMatch(/quantity/);
    expect(messages(PRINTED, 60)).toMatch(/invoice number is not clearly legible/);
    expect(messages(PRINTED.replace('BF-501', 'BF-5O1'), 95)).toMatch(/invoice number is not clearly legible/);
  });
});

describe('layouts of common generators', () => {
  const NUMBERED = 'Invoice no: 4471\nInvoice date: 2 March 2026\n\n';
  const LINES = 'Item\tQty\tPrice\tAmount\nBrackets\t10\t€12.00\t€120.00\n\n';
  const FIRM = 'Brindlewick Ltd\n4 Mill Road\nwww.brindlewick.example\n\n';
  const TOTAL = '\t\tTotal\t€120.00';
  const BUYER = 'Harbour Foods Ltd\n12 Dock Road\nBristol BS1 6XN\n\n';

  it.each([
    ['a return address over the buyer', `Vogel Joinery, 4 Mill Road, Leeds LS1 4AB\n${BUYER}`],
    ['a name over its telephone number', `Vogel Joinery\nPhone: 0113 496 0000\n\n\nBill to\n${BUYER}`],
    ['a letterhead over the buyer', `Vogel Joinery\n4 Mill Road\nLeeds LS1 4AB\n\n\n${BUYER}`],
  ])('finds the supplier in %s', (_, head) => {
    expect(byCode(head + NUMBERED + LINES + TOTAL)).toMatchObject({
      doubts: [],
      invoice: { supplier: 'Vogel Joinery', buyer: 'Harbour Foods Ltd' },
    });
  });

  it.each([
    ['tax named after its amount', `${NUMBERED}${LINES}\t\tTotal\t€120.00 (includes €20.00 VAT)`, '100.00', '120.00'],
    [
      'a total without a label',
      `${NUMBERED}${LINES}\t\tNet\t€120.00\n\t\tVAT 20%\t€24.00\n\n\n\n\t\t\t€144.00`,
      '120.00',
      '144.00',
    ],
    [
      'a list with only its amounts headed',
      `${NUMBERED}Your subscriptions\tAmount\nFibre\t€70.00\nTelevision\t€30.00\nInvoice total net\t€100.00\nVAT 20%\t€20.00\nTo pay\t€120.00`,
      '100.00',
      '120.00',
    ],
  ])('reads %s', (_, body, netTotal, grossTotal) => {
    expect(byCode(FIRM + body)).toMatchObject({ doubts: [], invoice: { netTotal, grossTotal } });
  });

  it('reads lines without headings only when they add up', () => {
    const list = (total: string) =>
      byCode(`${FIRM}${NUMBERED}Weeding\t€70.00\nMowing\t€30.00\nVAT\t€20.00\nTotal\t${total}`);
    expect(list('€120.00')).toMatchObject({
      doubts: [],
      invoice: { lines: [{ amount: '70.00' }, { amount: '30.00' }] },
    });
    expect(list('€130.00').invoice?.lines).toEqual([]);
  });

  it('reads an order under "P.O./S.O. Number"', () => {
    expect(byCode(`${FIRM}P.O./S.O. Number: 7712\n${NUMBERED}${LINES}${TOTAL}`).invoice?.orderReference).toBe('7712');
  });

  it.each([
    'Invoice No.\tDated\nKE-091\t7-May-25\nYour order\tDated\nPO-118\t2-May-25',
    'Invoice No. KE-091\nInvoice Date: May 7, 2025\nNext Billing Date: June 7, 2025',
  ])('tells the date from another in %j', (head) => {
    expect(byCode(`${FIRM}${head}\n\n${LINES}${TOTAL}`)).toMatchObject({
      doubts: [],
      invoice: { issueDate: '2025-05-07' },
    });
  });

  it('takes a serial number under the bare title, but not an order', () => {
    const under = (text: string) => byCode(`${FIRM}Invoice\n${text}\n\nDate: 2 March 2026\n\n${LINES}${TOTAL}`).invoice;
    expect(under('ACC-SINV-2026-00017')?.invoiceNumber).toBe('ACC-SINV-2026-00017');
    expect(under('PO-1042')?.invoiceNumber).toBeNull();
  });
});

describe("the buyer's own name", () => {
  const [supplier, buyer] = ['Brindlewick Fasteners Ltd', 'Harbour Foods Ltd'];
  const read = (text: string, buyerName?: string) => readPrinted(pagesOf(text), buyerName)[0]!.reading;

  it.each([unlabelled(supplier, buyer), unlabelled(buyer, supplier)])('settles two addresses with no label', (text) => {
    expect(read(text, 'HARBOUR FOODS LIMITED')).toMatchObject({ doubts: [], invoice: { supplier, buyer } });
    for (const other of [undefined, 'Harbour Ltd', 'Harbour Foods Trading Ltd'])
      expect(read(text, other).doubts).not.toEqual([]);
  });

  it.each([
    ['has the letterhead', PRINTED.replace(supplier, `${buyer}\n12 Dock Road\n\n\n${supplier}\n4 Mill Road\n\n`)],
    ['holds the account', `${unlabelled(buyer, supplier)}\nAccount holder: ${buyer}`],
    ['bills another firm', PRINTED.replace(supplier, buyer).replace('Your order', `Bill to: ${supplier}\nYour order`)],
  ])('stays the supplier of an invoice on which it %s', (_, text) =>
    expect(read(text, buyer).invoice?.supplier).toBe(buyer),
  );
});
