/** Ordinary invoices on which a plausible rule gives a wrong value. Each is one plain invoice with some parts replaced. */
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { byCode } from './pages.js';

/** A `|` starts a new column. */
const PLAIN = {
  from: 'Brindlewick Ltd\n4 Mill Road\nLeeds LS1 4AB',
  title: 'INVOICE',
  number: 'Invoice no: BF-501',
  date: 'Date: 2 March 2026',
  facts: '',
  to: 'Bill to\nHarbour Foods Ltd\n12 Dock Road\nHull HU1 2CD',
  lines: 'Description|Qty|Unit price|Amount\nBolts|2|50.00|100.00\nNuts|3|10.00|30.00',
  sums: '||Subtotal|130.00\n||VAT 20%|26.00\n||Total|£156.00',
  foot: '',
};
const PLAIN_VALUES = {
  purpose: 'ordinary',
  documentType: 'invoice',
  invoiceNumber: 'BF-501',
  issueDate: '2026-03-02',
  supplier: 'Brindlewick Ltd',
  currency: 'GBP',
  netTotal: '130.00',
  taxTotal: '26.00',
  grossTotal: '156.00',
  amountDue: '156.00',
  orderReference: null,
  lineCount: 2,
};

type Parts = Partial<typeof PLAIN>;

function read(parts: Parts) {
  const { from, title, number, date, facts, to, lines, sums, foot } = { ...PLAIN, ...parts };
  const head = [number, date, facts].filter(Boolean).join('\n');
  return byCode([from, title, head, to, `${lines}\n${sums}`, foot].join('\n\n\n').replaceAll('|', '\t'));
}

const sums = (...rows: string[]) => rows.map((row) => `||${row}`).join('\n');
const underTotal = (...rows: string[]) => `${PLAIN.sums}\n${sums(...rows)}`;
const lines = (...rows: string[]) => [PLAIN.lines, ...rows].join('\n');
const coded = (...codes: string[]) =>
  PLAIN.lines
    .split('\n')
    .map((row, at) => `${codes[at]}|${row}`)
    .join('\n');
const from = (...rows: string[]) => ['Brindlewick Ltd', '4 Mill Road', ...rows].join('\n');
const to = (...rows: string[]) => ['Bill to', 'Harbour Foods Ltd', '12 Dock Road', ...rows].join('\n');
const DOLLARS = {
  from: from(),
  to: to(),
  date: 'Date: March 2, 2026',
  sums: sums('Subtotal|130.00', 'Tax|26.00', 'Total|$156.00'),
};
const AMERICAN = { ...DOLLARS, from: from('Salem, OR 97301'), to: to('Austin, TX 78701') };
const UNTAXED = { taxTotal: '0.00', grossTotal: '130.00', amountDue: '130.00' };
const CREDIT = { documentType: 'credit-note' } as const;
const [USD, CAD, AUD, EUR] = ['USD', 'CAD', 'AUD', 'EUR'].map((currency) => ({ currency }));
const GERMAN = {
  title: 'Rechnung',
  number: 'Rechnungsnummer: BF-501',
  date: 'Datum: 02.03.2026',
  lines: 'Bezeichnung|Menge|Einzelpreis|Gesamt\nBolzen|2|50,00|100,00\nMuttern|3|10,00|30,00',
  sums: sums('Netto|130,00', 'MwSt 20%|26,00', 'Gesamtbetrag|156,00 €'),
};

describe('the reader in code', () => {
  it.each<[string, Parts, object?]>([
    ['nothing odd', {}],
    ['two labels for one date', { date: 'Invoice date / Delivery date 2 March 2026' }],
    ['ringgit in the label of the total', { sums: PLAIN.sums.replace('Total|£', 'Total (RM)|') }, { currency: 'MYR' }],
    ['rand with decimal commas', { ...GERMAN, sums: GERMAN.sums.replace('156,00 €', 'R 156,00') }, { currency: 'ZAR' }],
    ['a local purchase order', { facts: 'Purchase order:|LPO 10442' }, { orderReference: 'LPO 10442' }],
    [
      'a total that adds up the quantities',
      { lines: 'Description|Qty|Unit price|Amount\nBolts|1|130.00|130.00\nTotal|1|130.00|130.00' },
      { lineCount: 1 },
    ],
    [
      'a place with no number under the name',
      { from: 'Brindlewick Ltd\nCanal Wharf, Leeds LS1 4AB\nVAT no: GB111222333' },
    ],
    ['"R" for a reduced rate', { lines: PLAIN.lines.replace(/0$/gm, '0 R') }],
    [
      '"S/" for "your"',
      { facts: 'S/ Obra: Norte', lines: PLAIN.lines.replace('Amount', 'Amount €'), sums: PLAIN.sums.replace('£', '') },
      EUR,
    ],
    [
      'a ship that is named after a country',
      { ...DOLLARS, from: from('Toronto, Canada'), facts: 'Vessel: MSC Panama' },
      CAD,
    ],
    [
      'a discount with a tax rate and no minus',
      {
        lines:
          'Description|Qty|Unit price|VAT|Amount\nBolts|2|55.00|20%|110.00\nNuts|3|10.00|20%|30.00\nDiscount|||20%|10.00',
        sums: PLAIN.sums.replaceAll('||', '|||'),
      },
    ],
    [
      'a discount with a tax of its own between two lines',
      {
        lines:
          'Description|Qty|Unit price|VAT|Amount\nBolts|2|55.00|20%|110.00\nDiscount|||20%|-10.00\nNuts|3|10.00|20%|30.00',
        sums: PLAIN.sums.replaceAll('||', '|||'),
      },
      { lineCount: 3 },
    ],
    ['a fee for paying by card', { sums: underTotal('Credit card fee|4.68', 'Credit card total|160.68') }],
    ['words before the name', { from: '', foot: 'Goods supplied by Brindlewick Ltd, 4 Mill Road, Leeds LS1 4AB' }],
    ['no currency between two American addresses', { ...AMERICAN, sums: AMERICAN.sums.replace('$', '') }, USD],
    [
      'prices for a hundred',
      { lines: 'Description|Qty|Price / Hundred|Amount\nBolts|200|50.00|100.00\nNuts|300|10.00|30.00' },
    ],
    [
      'whole amounts, and a road that is named like a dinar',
      {
        from: from('4 OMR Road, Tunisia'),
        lines: 'Description|Qty|Unit price|Amount\nPump|2|1,500|3,000\nValve|3|1,000|3,000',
        sums: sums('Subtotal|6,000', 'VAT 20%|1,200', 'Total|£7,200'),
      },
      { netTotal: '6000.00', taxTotal: '1200.00', grossTotal: '7200.00', amountDue: '7200.00' },
    ],
    [
      'a telephone number under the label of an order',
      { facts: 'Your order|4500123\n01482 555123' },
      { orderReference: '4500123' },
    ],
    [
      'a period under the label of the date',
      { date: 'Invoice date|2 March 2026\n1 February 2026|to 28 February 2026' },
    ],
    ['a school year under the title', { title: 'INVOICE\n2025/2026', number: 'No. BF-501' }],
    ['the number of a partnership', { foot: 'Company No: OC 312345' }],
    [
      'the currency in a heading, and letters like other currencies',
      {
        from: from('Romford RM1 4AB', 'Jo Smith, CFA'),
        lines: PLAIN.lines.replace('Amount', 'Amount (£)').replace('Bolts', 'Tyre 295/80 R22.50'),
        sums: PLAIN.sums.replace('£', ''),
      },
    ],
    [
      "a browser's time of printing",
      { from: `3/14/26, 10:15 AM|Invoice BF-501\n\n${PLAIN.from}`, date: '\n2 March 2026' },
    ],
    [
      'the size of a pack under "Unit"',
      { lines: 'Description|Qty|Unit|Amount\nBolts|2|1 box|100.00\nFlour|3|10 kg|30.00' },
      { lines: [{}, { unitPrice: null }] },
    ],
    [
      'a price with its base of one',
      { lines: PLAIN.lines.replace('50.00', '50.00 per 1 EA') },
      { lines: [{ unitPrice: '50.00' }, {}] },
    ],
    ['an amount with no label that the lines come to', { sums: '|||£130.00' }, UNTAXED],
    ['the title as the type', { title: 'Document type: Tax invoice', number: 'Document no: BF-501' }],
    ['euros in small letters', { sums: `${PLAIN.sums.replace('£', '')} euro` }, EUR],
    ['the recipient of a parcel', { foot: 'Recipient\nVega Pump Co\n91 Canal Street\nYork YO1 7HH' }],
    ['a report as a line', { lines: 'Description|||Amount\nAnalysis|||100.00\nStatistical report|||30.00' }],
    [
      'earlier payments in a list',
      { foot: 'Date|Cheque|Amount\n06-01-2026|BO864823|£1,191.12\n17-01-2026|ND748579|£347.88' },
    ],
    ['the code of its kind', { facts: 'Type: Invoice (380)' }],
    [
      'a legal form that ends like a currency',
      { from: PLAIN.from.replace('Ltd', 'SDN BHD'), sums: PLAIN.sums.replace('£', ''), foot: 'All amounts in MYR' },
      { supplier: 'Brindlewick SDN BHD', currency: 'MYR' },
    ],
    ['a title in two lines', { title: 'FACTURA\nELECTRÓNICA\nRUC: 20551234871' }],
    [
      'a balance that is applied',
      { sums: underTotal('Applied balance|-56.00', 'Amount due|£100.00') },
      { amountDue: '100.00' },
    ],
    [
      "the order's line in a column",
      { facts: 'PO number: 4400127', lines: coded('PO line #', '1', '2') },
      { orderReference: '4400127' },
    ],
    [
      'a balance of crates before the amount due',
      {
        sums: underTotal('Balance of crates|0.00', 'Amount due|£156.00'),
        foot: 'The amount will be debited from your account.',
      },
    ],
    [
      'a web site over the address',
      { from: 'brindlewick.example\n4 Mill Road\nLeeds LS1 4AB', foot: 'Payable to: Brindlewick Ltd' },
    ],
    [
      '"Net 30" before a number',
      {
        facts: '\nTerms|Master no\nNet 30|4,118\n',
        sums: sums('Subtotal|130.00', 'Freight|10.00', 'Tax|26.00', 'Total|£166.00'),
      },
      { netTotal: '140.00', grossTotal: '166.00', amountDue: '166.00' },
    ],
    ['a currency only in words', { sums: PLAIN.sums.replace('£', ''), foot: 'Payable in U.S. Dollars' }, USD],
    [
      'the IBAN of a footer between two pages',
      { lines: PLAIN.lines.replace('\nNuts', '\nBrindlewick Ltd|Page 1 of 2|DE89 3704|0044 0532 0130 71\fNuts') },
    ],
    [
      'two discounts in a row',
      {
        lines: 'Description|Qty|Unit price|Discount|Amount\nBolts|4|50.00|20+37.5|100.00\nNuts|3|10.00||30.00',
        sums: PLAIN.sums.replaceAll('||', '|||'),
      },
    ],
    [
      'the base of a price under "Price unit"',
      {
        lines: 'Description|Qty|Price|Price unit|Value\nBolts|200|50.00|100 PC|100.00\nNuts|3|10.00|1 PC|30.00',
        sums: PLAIN.sums.replaceAll('||', '|||'),
      },
      { lines: [{ priceBase: '100' }, { priceBase: null }] },
    ],
    ['a postcode beside a label whose value is under it', { number: '|Bristol\nInvoice number|BS1 5BD\nBF-501' }],
    ['an order that begins with a word for one', { facts: 'Vs. ordine: ODA 188' }, { orderReference: 'ODA 188' }],
    [
      'a word for "number" after the label of an order',
      { facts: 'Rif. Vs. ordine n. 77/A del 09/02/2026' },
      { orderReference: '77/A' },
    ],
    ['rand', { sums: PLAIN.sums.replace('£', 'R') }, { currency: 'ZAR' }],
    ['a name over a tax number', { from: 'Brindlewick Works\nVAT no: GB111222333' }, { supplier: 'Brindlewick Works' }],
    [
      'a firm over its owner, and its own domain',
      { from: 'Brindlewick Works\nJo Marsh\n4 Mill Road\nwww.brindlewickworks.example' },
      { supplier: 'Brindlewick Works' },
    ],
    ['a word for the sender among the facts of transport', { foot: 'Mittente|Vendita' }],
    [
      'dinars with three decimals',
      {
        lines: PLAIN.lines.replaceAll('.00', '.000'),
        sums: sums('Subtotal|130.000', 'VAT 20%|26.000', 'Total|KWD 156.000'),
      },
      { currency: 'KWD' },
    ],
    ['words over figures, and no headings', { lines: 'Bolts, galvanised\n|2|50.00|100.00\n\nNuts\n|3|10.00|30.00' }],
    [
      'the name of a tax in each line',
      {
        lines: 'Description|Qty|Price|Taxes|Tax rate|Amount\nBolts|2|50.00|VAT|20%|120.00\nNuts|3|10.00|VAT|20%|36.00',
      },
    ],
    [
      'a name with no address that comes again at the foot',
      { from: 'Brindlewick Works\nEngland', foot: 'Brindlewick Works' },
      { supplier: 'Brindlewick Works' },
    ],
    [
      'a floor that looks like a legal form',
      { ...GERMAN, from: 'Jo Marsh\nParkallee 7 (EG), 04109 Leipzig\nTelefon: 0341 555666' },
      { supplier: 'Jo Marsh', currency: 'EUR' },
    ],
    [
      'the supplier only on a payment slip',
      {
        from: 'Harbour Foods Ltd\n12 Dock Road\nHull HU1 2CD',
        to: '',
        foot: `Payable to\n${PLAIN.from}\n\n\nZahlbar durch\nHarbour Foods Ltd\n12 Dock Road`,
      },
    ],
    [
      'headings that are not understood',
      { lines: 'Wares|Grade|Worth|Levy\nBolts|A|100.00|0\nNuts and washers|B|30.00|0' },
    ],
    [
      'a footer with figures in the columns',
      { sums: sums('Total|£130.00'), foot: 'Brindlewick Ltd|T 12|34|408' },
      UNTAXED,
    ],
    [
      'a table of taxes beside the totals',
      {
        lines: 'Description|Qty|Unit price|VAT|Amount\nBolts|2|50.00|[1]|100.00\nNuts|3|10.00|[1]|30.00',
        sums: '|||Net|130.00\n[1] Sales tax 20%|130.00|26.00|Taxes:|26.00\n|||Total|£156.00',
      },
    ],
    [
      'a flat price after a subtotal',
      {
        lines: 'Description|Qty|Unit price|Amount\nBolts|2|50.00|100.00\nSubtotal|||100.00\nHosting||30.00|30.00',
        sums: sums('Total|£130.00'),
      },
      UNTAXED,
    ],
    [
      'a bank code in the row of the tax number',
      { sums: sums('Total|£130.00'), foot: 'Steuer|BLZ :|01234567' },
      UNTAXED,
    ],
    [
      'a total in dollars before the total',
      {
        lines: PLAIN.lines.replace('|30.00', '|£30.00'),
        sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Total (USD)|$198.12', 'Total|£156.00'),
      },
    ],
    [
      'a dollar that the headings name',
      { ...DOLLARS, lines: PLAIN.lines.replace('Amount', 'Amount (TTD)') },
      { currency: 'TTD' },
    ],
    ['a year and a series under the title', { title: 'INVOICE\n2026-034', number: '' }, { invoiceNumber: '2026-034' }],
    [
      '"Recipient" for the buyer and for the payee',
      {
        to: PLAIN.to.replace('Bill to', 'Recipient'),
        foot: 'Recipient: Brindlewick Ltd\nIBAN GB82 WEST 1234 5698 7654 32',
      },
    ],
    [
      'a supplier only under the lines',
      { from: '', foot: 'Jo Marsh\n4 Mill Road\nLeeds LS1 4AB' },
      { supplier: 'Jo Marsh' },
    ],
    [
      'a supplier only in a footer of two rows',
      { from: '', foot: 'Brindlewick Works · Accounts\n4 Mill Road · Leeds LS1 4AB · Tel 0113 496 0000' },
      { supplier: 'Brindlewick Works' },
    ],
    ['the dollar of Ecuador', { ...DOLLARS, from: from('Quito, Ecuador') }, USD],
    ['a Dominican peso', { sums: PLAIN.sums.replace('£', 'RD$ ') }, { currency: 'DOP' }],
    [
      'a franc of West Africa',
      { from: from('Dakar, Senegal'), sums: `${PLAIN.sums.replace('£', '')} FCFA` },
      { currency: 'XOF' },
    ],
    ['a number that begins like a currency', { number: 'Invoice no: RM/501' }, { invoiceNumber: 'RM/501' }],
    ['a quarter of an hour', { lines: PLAIN.lines.replace('2|50.00', '1¼|80.00') }],
    [
      '"Unit" over the price',
      { lines: PLAIN.lines.replace('Unit price|Amount', 'Unit|Cost') },
      { lines: [{ unitPrice: '50.00' }, {}] },
    ],
    ['an amount without cents beside one with', { lines: 'Description|||Amount\nBolts|||100\nNuts|||30.00' }],
    ['a rate of tax where the amounts stand', { lines: lines('VAT|||20%'), sums: sums('Total|£156.00') }],
    ['hours among the words of a list', { lines: 'Consulting (2 hours at 50.00)|||100.00\nTravel|||30.00' }],
    ['only a net, its tax and their sum', { lines: 'Meals in February' }, { lineCount: 0 }],
    ['a number that says what it is', { number: 'INV-1042' }, { invoiceNumber: 'INV-1042' }],
    ['such a number as the reference', { number: 'Reference: INV-1042' }, { invoiceNumber: 'INV-1042' }],
    [
      'the title as a label',
      { title: 'INVOICE|DATE\n1087|2 March 2026', number: '', date: '' },
      { invoiceNumber: '1087' },
    ],
    ['a time after a date with no label', { date: '\n2 March 2026 16:05' }],
    ['an address before the date', { date: '\n4 Mill Road, Leeds (West Yorkshire), 2 March 2026' }],
    ['a period after the number', { number: 'Invoice no: BF-501 from 1 February 2026 to 28 February 2026' }],
    ['an order of two digits', { facts: 'Order no: #58' }, { orderReference: '58' }],
    [
      'the street in the line of the name',
      { from: 'Brindlewick - Mill Yard 4\nLeeds LS1 4AB' },
      { supplier: 'Brindlewick' },
    ],
    ['a label after the name', { from: 'Brindlewick Ltd Registered office: Mill Road, 4 - Leeds LS1 4AB' }],
    ['the title after the name', { from: PLAIN.from.replace('Ltd', 'Ltd Invoice') }],
    [
      'the name of a bank',
      { from: PLAIN.from.replace(' Ltd', ''), foot: 'Bank name:\nNorthern Mutual Corporation' },
      { supplier: 'Brindlewick' },
    ],
    ['a salesperson under a word for the seller', { facts: 'Vendedor: Jo Marsh' }],
    [
      'one of two addresses named again at the foot',
      {
        from: 'Harbour Foods Ltd||Brindlewick Ltd\n12 Dock Road||4 Mill Road\nHull HU1 2CD||Leeds LS1 4AB\n||Tel: 0113 496 0000',
        to: '',
        foot: 'Please send the money to the account that is held in the name of Brindlewick Ltd.',
      },
    ],
    ['a label that begins with "Company"', { facts: 'Company TRN|100987654300003' }],
    [
      'a rounded total',
      { sums: sums('Subtotal|130.00', 'VAT 7.5%|9.75', 'Grand total|£139.75', 'Rounded total|£140.00') },
      { taxTotal: '9.75', grossTotal: '139.75', rounding: '0.25', amountDue: '140.00' },
    ],
    [
      'a label for the supplier in a sentence',
      { foot: "The payment will show in two days at your\nservice provider's end." },
    ],
    [
      'a head that calls it the original',
      { from: `Original invoice #BF-501\n\n\n${PLAIN.from}`, title: '', number: '' },
    ],
    ['a rate with no quantity', { lines: 'Description||Price per day|Amount\nKennel||25.00|100.00\nFood||7.50|30.00' }],
    [
      "the name of the customer's account",
      { to: '', facts: 'Account name: Harbour Foods Ltd', foot: 'www.brindlewick.example' },
    ],
    [
      'words under an unknown heading before the description',
      { lines: 'Bundle|Description||Amount\nStandard|Bolts||100.00\nFurther|Nuts||30.00' },
    ],
    [
      'a taxed line with a word for a discount',
      { lines: 'Description||VAT|Amount\nExtra SMS credits||20%|100.00\nNuts||20%|30.00' },
    ],
    ['a time close behind the date', { date: 'Date: 02/03/2026,16:42:08' }],
    [
      'a quantity and price in one cell',
      { lines: 'Description||Quantity & Price|Amount\nBolts||2x £50.00|100.00\nNuts||3x £10.00|30.00' },
    ],
    [
      'a line that begins with the word for carried forward',
      { ...GERMAN, lines: 'Bezeichnung||Menge|Betrag\nVortrag mit Vorbereitung||1|100,00\nFahrt||1|30,00' },
      EUR,
    ],
    [
      'a French title over labels that English shares',
      { title: 'Facture', number: 'Facture n° BF-501', date: 'Date: 02/03/2026', sums: PLAIN.sums.replace('£', '€') },
      EUR,
    ],
    [
      'a legal form in full at the foot',
      { foot: 'Société par Actions Simplifiée Unipersonnelle (SASU) - Capital de 1 000 €' },
    ],
    [
      'an article before the payee',
      {
        from: 'Brindlewick Joinery\n4 Mill Road',
        foot: 'Make cheques payable to the Brindlewick Joinery\n4 Mill Road, Leeds LS1 4AB',
      },
      { supplier: 'Brindlewick Joinery' },
    ],
    [
      'a German cancellation with the first date',
      {
        ...GERMAN,
        title: 'Stornorechnung',
        number: 'Stornonummer: BF-501',
        date: 'Stornodatum: 02.03.2026\nUrsprüngliches Rechnungsdatum: 09.01.2026',
      },
      { ...EUR, ...CREDIT },
    ],
    ['a heading over the supplier', { from: `Company Details\n${PLAIN.from}` }],
    [
      'a total before its rounding',
      { sums: sums('Subtotal|130.00', 'VAT 7.7%|10.01', 'Total|£140.01', 'Rounding|-0.01', 'Amount due|£140.00') },
      { taxTotal: '10.01', grossTotal: '140.01', amountDue: '140.00' },
    ],
    [
      'a total after its rounding',
      { sums: sums('Subtotal|130.00', 'VAT 7.7%|10.01', 'Rounding|-0.01', 'Amount due|£140.00') },
      { taxTotal: '10.01', grossTotal: '140.00', amountDue: '140.00' },
    ],
    [
      'a total on both sides of its rounding',
      { sums: sums('Subtotal|130.00', 'VAT 7.7%|10.01', 'Total|£140.01', 'Round off|-0.01', 'Grand total|£140.00') },
      { taxTotal: '10.01', grossTotal: '140.00', amountDue: '140.00' },
    ],
    [
      'a note beside a discount',
      {
        sums: `Payment method: Visa||Coupon discount|-30.00\n${sums('Subtotal|100.00', 'VAT 20%|20.00', 'Total|£120.00')}`,
      },
      { netTotal: '100.00', taxTotal: '20.00', grossTotal: '120.00', amountDue: '120.00' },
    ],
    ['a value for each unit', { lines: 'Description||Quantity|Value\nBolts||2|50.00\nNuts||3|10.00' }],
    [
      'a discount with no heading',
      { lines: 'Description|Qty|Unit price||Amount\nBolts|2|62.50|-20%|100.00\nNuts|3|10.00||30.00' },
    ],
    [
      'a credit note with its number under the title',
      { title: 'CREDIT NOTE\nCN-0012', number: '', facts: 'Reference Number: INV-000231' },
      { ...CREDIT, invoiceNumber: 'CN-0012' },
    ],
    ['a date under the number', { ...GERMAN, number: 'Rechnung Nr. BF-501', date: 'vom 02.03.2026' }, EUR],
    [
      'one label for an order and its date',
      { ...GERMAN, facts: 'Bestellnummer und -datum|7712|20.02.2026' },
      { ...EUR, orderReference: '7712' },
    ],
    [
      'rupees in words alone',
      { sums: PLAIN.sums.replace('£', ''), foot: 'Rupees one hundred and fifty-six only\nGSTIN: 27ABCDE1234F1Z5' },
      { currency: 'INR' },
    ],
    ['an item code that looks like an order', { lines: coded('SKU', 'PO-220', 'NU-310') }],
    ['such a code under "Ref"', { lines: coded('Ref', 'PO 220', 'NU-310') }],
    [
      'such a code beside an order',
      { lines: coded('SKU', 'PO-220', 'PO-221'), facts: 'Your order: 7712' },
      { orderReference: '7712' },
    ],
    [
      'an order under "Ref" on every line',
      { lines: coded('Ref', 'PO-1042', 'PO-1042') },
      { orderReference: 'PO-1042' },
    ],
    ['a Canadian province by its letters', { ...DOLLARS, from: from('Calgary, AB T2P1J9') }, CAD],
    ['a Canadian town with no postcode', { ...DOLLARS, from: from('Vancouver, BC') }, CAD],
    ['a Canadian province by its name', { ...DOLLARS, from: from('Halifax, Nova Scotia') }, CAD],
    ['Western Australia', { ...DOLLARS, from: from('Perth WA 6000') }, AUD],
    ['an Australian town', { ...DOLLARS, from: from('Melbourne, Victoria 3000') }, AUD],
    [
      'a telephone in New Zealand',
      { ...DOLLARS, from: from('Wellington 6011', 'Phone: +64 4 555 0101') },
      { currency: 'NZD' },
    ],
    ['goods that are named after a country', { ...DOLLARS, lines: PLAIN.lines.replace('Bolts', 'Canada Dry') }, USD],
    ['Ontario in California', { ...AMERICAN, from: from('Ontario, CA 91761') }, USD],
    ['American dollars from Canada', { ...DOLLARS, from: from('Toronto, Canada'), foot: 'Payable in US funds.' }, USD],
    ['CAD as a kind of drawing', { ...AMERICAN, lines: PLAIN.lines.replace('Bolts', 'CAD drawings') }, USD],
    [
      'a total restated before the one to pay',
      { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Total|€156.00', 'VAT in GBP|£22.10') },
      EUR,
    ],
    [
      'the dollar of Taiwan',
      {
        ...DOLLARS,
        sums: DOLLARS.sums.replace('$', 'NT$'),
        lines: PLAIN.lines.replace('Unit price', 'Unit price ($)'),
      },
      { currency: 'TWD' },
    ],
    [
      'a month of terms that is a week the other way',
      { ...AMERICAN, date: 'Date: 03/02/2026\nDue date: 03/09/2026' },
      USD,
    ],
    [
      'a credit note with the first invoice date',
      {
        title: 'CREDIT NOTE',
        number: 'Credit note no: BF-501',
        facts: 'Invoice no: BF-377\nInvoice date: 9 January 2026',
      },
      CREDIT,
    ],
    [
      'a credit note with a bare number',
      { title: 'CREDIT NOTE', number: '\n\nCustomer no: 5512\nNumber: BF-501', facts: 'Invoice no: BF-377' },
      CREDIT,
    ],
    [
      'a correction with the first number',
      { title: 'CORRECTED INVOICE', number: 'Document no: BF-501', facts: 'Invoice no: BF-377' },
      { purpose: 'correction' },
    ],
    ['a quotation from an invoice template', { title: 'QUOTATION' }, { purpose: 'quotation' }],
    [
      'a delivery note with prices',
      { title: 'DELIVERY NOTE', number: 'Delivery note no: BF-501', facts: 'Invoice no: BF-377' },
      { purpose: 'delivery-note' },
    ],
    [
      'the last invoice named in the head',
      { number: 'No: BF-501', title: 'INVOICE\n\n\n\nHull branch', facts: 'Last invoice no: BF-377' },
    ],
    ['an order by its customer', { facts: 'Customer PO: 4500012\nOrder no: 7712' }, { orderReference: '4500012' }],
    ['two orders, one under the other', { facts: 'Purchase orders:|4500012\n|4500013' }],
    ['a postcode of Portsmouth', { from: from('Portsmouth PO12 3AB') }],
    ['an empty order beside the terms', { facts: 'P.O. number|Terms|Rep\n|NET30|JM' }],
    ['an empty order over another fact', { facts: 'PO number:\nNet 30' }],
    ['a contact over the firm', { from: 'From\nJo Marsh\nBrindlewick Ltd\n4 Mill Road' }],
    [
      'a factor with a web site',
      {
        foot: 'This debt is assigned to\nNorthern Factors Ltd, 9 Bank Street, York YO1 7HH\nwww.northernfactors.example',
      },
    ],
    ['a place to ship from', { facts: '\n\nShip from\nSwift Storage Ltd\n7 Depot Road\nTel: 01904 496010' }],
    ['a parent firm in the small print', { foot: 'A member of Northern Holdings plc, 9 Bank Street, York YO1 7HH' }],
    ['a trading name', { from: 'Brindlewick Ltd t/a Bolt Barn\n4 Mill Road' }],
    [
      'a previous balance',
      { sums: underTotal('Previous balance|500.00', 'Amount due|£656.00') },
      { amountDue: '656.00' },
    ],
    [
      'a credit after the tax',
      { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Account credit|-56.00', 'Amount due|£100.00') },
      { amountDue: '100.00' },
    ],
    ['a deposit that is asked for', { sums: underTotal('Deposit required|56.00') }],
    [
      'a markup by rate',
      { sums: sums('Subtotal|130.00', 'Overhead and profit 20%|26.00', 'Total|£156.00') },
      { netTotal: '156.00', taxTotal: '0.00' },
    ],
    [
      'shipping after the tax',
      { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Shipping|10.00', 'Total|£166.00') },
      { netTotal: '140.00', grossTotal: '166.00', amountDue: '166.00' },
    ],
    [
      'a total carried forward',
      {
        lines: `Description|Qty|Unit price|Amount\nBolts|2|50.00|100.00\n||Carried forward|100.00\fDescription|Qty|Unit price|Amount\nBrought forward|||100.00\nNuts|3|10.00|30.00`,
      },
    ],
    ['parts of a kit with no amounts', { lines: lines('  M8 nut|2||', '  M10 nut|1||') }],
    ['parts of a kit at no price', { lines: lines('Washers, free|3|0.00|0.00') }, { lineCount: 3 }],
    ['a line that is called a fee', { lines: 'Description|||Amount\nConsulting|||100.00\nFiling fee|||30.00' }],
    [
      'a line that is called tax advice',
      { lines: 'Description|||Amount\nAccounts|||100.00\nTax return|||30.00', sums: sums('Total|£130.00') },
      UNTAXED,
    ],
    [
      'a line that is called a tax service',
      { lines: 'Description|||Amount\nAccounts|||100.00\nSales tax filing|||30.00', sums: sums('Total|£130.00') },
      UNTAXED,
    ],
    [
      'a German deposit that is deducted',
      { ...GERMAN, sums: `${GERMAN.sums}\n${sums('abzgl. Anzahlung|56,00', 'Restbetrag|100,00 €')}` },
      { ...EUR, amountDue: '100.00' },
    ],
    [
      'a German amount less a cash discount',
      { ...GERMAN, sums: `${GERMAN.sums}\n${sums('2% Skonto|3,12', 'Zahlbetrag mit Skonto|152,88 €')}` },
      EUR,
    ],
    [
      'shipping after a printed net',
      { sums: sums('Net|130.00', 'VAT 20%|26.00', 'Shipping|10.00', 'Total|£166.00') },
      { netTotal: '140.00', grossTotal: '166.00', amountDue: '166.00' },
    ],
    ['a stamp that says paid', { title: 'INVOICE|PAID', sums: underTotal('Amount due|£0.00') }, { amountDue: '0.00' }],
    [
      'a tip on a receipt',
      { sums: underTotal('Tip|10.00', 'Amount charged|£166.00') },
      { netTotal: '140.00', grossTotal: '166.00', amountDue: '166.00' },
    ],
    [
      'two taxes, of which one is zero',
      { sums: sums('Subtotal|130.00', 'VAT 0%|0.00', 'VAT 20%|26.00', 'Total|£156.00') },
    ],
    [
      'a line in two priced rows',
      { lines: 'Description|Qty|Unit price|Amount\nBolts|2|50.00|100.00\nNuts|3|20.00|60.00\n  Discount 50%|||-30.00' },
      { lineCount: 3 },
    ],
    [
      'the number of the customer first in a grid',
      { number: 'Customer no|Invoice no|Date\n5512|BF-501|2 March 2026', date: '' },
    ],
    [
      'a bill of lading',
      { number: 'Number: BF-501', title: 'INVOICE\n\n\n\nHull branch', facts: 'Way bill no: 99120' },
    ],
    ['a quotation that is named', { facts: 'Quote no: Q-77\nQuote date: 9 January 2026' }],
    ['a statement with a bill number', { title: 'STATEMENT' }, { purpose: 'statement' }],
    ['a bank with credit in its name', { facts: 'CREDIT AGRICOLE' }],
    [
      'a firm in care of an agent',
      { from: 'Brindlewick Joinery\nc/o Marsh Accountants Ltd\n4 Mill Road' },
      { supplier: 'Brindlewick Joinery' },
    ],
    ['a division of a firm', { from: 'Brindlewick Ltd\nA division of Northern Holdings plc\n4 Mill Road' }],
    [
      'an end customer',
      { facts: '\n\nEnd user\nRiverside Homes Ltd\n7 Depot Road\nTel: 01904 496010\nwww.riversidehomes.example' },
    ],
  ])('reads a page with %s', (_, parts, values = {}) => {
    const { invoice, doubts } = read(parts);
    expect({ ...invoice, lineCount: invoice?.lines.length, doubts }).toMatchObject({
      ...PLAIN_VALUES,
      ...values,
      doubts: [],
    });
  });

  it.each<[string, Parts]>([
    ['a dollar of the Caribbean', { ...DOLLARS, from: from('Kingston 5, Jamaica') }],
    [
      'a Canadian firm that bills an American one',
      { ...DOLLARS, from: from('Winnipeg, Manitoba'), to: to('Austin, TX 78701') },
    ],
    [
      'a British firm that bills a Canadian one in dollars',
      { ...DOLLARS, from: PLAIN.from, to: to('Toronto, Canada') },
    ],
    ['a dollar that a note names', { ...AMERICAN, foot: 'All amounts are in Canadian dollars.' }],
    ['a bank account in another currency', { ...AMERICAN, foot: 'Customers in Canada may pay into our CAD account.' }],
    [
      'a currency only in the words of a line',
      { lines: PLAIN.lines.replace('Bolts', 'Euro pallets'), sums: PLAIN.sums.replace('£', '') },
    ],
    ['the Egyptian pound', { from: from('Cairo, Egypt'), to: to('Giza, Egypt'), sums: PLAIN.sums.replace('£', 'E£') }],
    ['the day first, to an American buyer', { ...AMERICAN, from: PLAIN.from, date: 'Date: 02/03/2026' }],
    ['the month first, in pounds from America', { from: AMERICAN.from, date: 'Date: 03/02/2026' }],
    ['the month first with dots', { ...AMERICAN, date: 'Date: 03.02.2026' }],
    ['a date of the order in a grid', { date: 'Order no: 4500012|Date: 20 February 2026\nTax point: 2 March 2026' }],
    ['only the date of the order', { date: '2 March 2026', facts: 'Your order: 4500012|Date: 20 February 2026' }],
    ['a reprint', { date: '2 March 2026', facts: 'Printed on: 9 April 2026' }],
    ['a delivery under its own heading', { date: 'Leeds, 2 March 2026', facts: '\nDelivery\nDate: 20 February 2026' }],
    ['only a date of work', { date: '', facts: '\nWork completed\n20 February 2026', foot: 'Leeds, 2 March 2026' }],
    ['a due date in a sentence', { date: '', facts: 'Payment expected by 1 April 2026', foot: 'Leeds, 2 March 2026' }],
    [
      'a credit note with an unknown label',
      { title: 'CREDIT NOTE', number: 'CN ref: BF-501', facts: 'Invoice no: BF-377' },
    ],
    ['a credit note called a credit', { title: 'CREDIT' }],
    ['a credit note by its total', { title: '', sums: PLAIN.sums.replace('Total', 'Total credit') }],
    ['a credit in a type field', { facts: 'Document type: Credit note' }],
    ['a credit note with words after its title', { title: 'Credit note for returned goods' }],
    ['an invoice that names a credit note', { facts: 'Credit note no: CN-12' }],
    [
      'a quotation with its number in the title',
      { title: 'Quotation BF-501', number: '', foot: 'Invoice\nfollows on delivery' },
    ],
    ['a pro forma in a sentence', { title: 'Proforma invoice for customs purposes only' }],
    ['a reminder in a sentence', { title: 'Reminder of unpaid invoice' }],
    ['a void invoice', { title: 'INVOICE|VOID' }],
    ['a cancelled invoice', { facts: 'Status: Cancelled' }],
    ['a draft by its status', { facts: 'Status: Draft' }],
    ['self-billing said at the foot', { foot: 'Self-billing: the VAT shown is your output tax due to HMRC.' }],
    [
      'a German credit that is self-billing',
      {
        ...GERMAN,
        title: 'Gutschrift',
        number: 'Gutschriftsnummer: BF-501',
        foot: 'Abrechnung im Gutschriftsverfahren nach § 14 UStG',
      },
    ],
    ['a number with a letter after it', { number: 'Invoice no: 501 A' }],
    ['a number with its year, before a date', { number: 'Invoice no: 501 / 2026 of 2 March 2026', date: '' }],
    ['a number in three pieces', { number: 'Invoice no: BF LDS 501' }],
    ['a number with a series after it', { number: 'Invoice no: 501 / BF' }],
    ['a number that wraps', { number: 'Invoice no:|BF-2026-\n|501' }],
    ['a title beside a telephone number', { title: 'INVOICE|0113 496 0101', number: 'Our number: BF-501' }],
    ['a title with its month', { title: 'Invoice 03/2026', number: 'Number: BF-501' }],
    ['an empty number over the account', { number: 'Invoice no:\n5512 (account)', facts: 'Ref BF-501' }],
    ['an order in two pieces', { facts: 'PO number: 4500 AB' }],
    ['an order of words', { facts: 'PO number: MARSH-SPRING' }],
    ['an order after a name', { facts: 'Your order: Jo Marsh 4500012' }],
    ['an order after a name as a reference', { facts: 'Your reference: Jo Marsh / 4500012' }],
    ['a shop order beside a reference', { facts: 'Order no: 7712\nYour reference: 4500012' }],
    ['two orders built differently', { facts: 'Purchase orders: 4500012, AX-77' }],
    ['two orders with a space between', { facts: 'Purchase orders: 4500012 4500013' }],
    ['a post box with no word for box', { from: 'Brindlewick Ltd\nP.O. 4471\nLeeds LS1 4AB' }],
    ['a work order', { facts: 'Repair order no: 7712' }],
    ['an order in a sentence', { foot: 'Supplied against your purchase order dated 20 February, number 4500012.' }],
    ['a minimum order', { foot: 'Minimum order 250' }],
    ['a contact over a firm with no legal form', { from: 'From\nJo Marsh\nBrindlewick Joinery\n4 Mill Road' }],
    [
      'a factor to remit to',
      { foot: 'Remit to\nNorthern Factors Ltd\n9 Bank Street\nYork YO1 7HH\nIBAN GB82 WEST 1234 5698 7654 32' },
    ],
    [
      'a factor, and the name only in a logo',
      { from: '', foot: 'Remit to\nNorthern Factors Ltd\n9 Bank Street\nYork YO1 7HH' },
    ],
    ['the maker of the software', { from: '', foot: 'Powered by Ledgerly Inc.\nwww.ledgerly.example' }],
    [
      'the printer of the form',
      { from: 'Brindlewick Joinery\n4 Mill Road', foot: '© 2026 Formworks LLC\nwww.formworks.example' },
    ],
    ['a carrier', { from: '', facts: '\n\nCarrier\nSwift Haulage Ltd\n7 Depot Road\nYork YO1 7HH' }],
    [
      "the buyer's letterhead",
      {
        from: 'Harbour Foods Ltd\n12 Dock Road\nwww.harbourfoods.example',
        to: 'Supplier\nBrindlewick Ltd\n4 Mill Road',
      },
    ],
    [
      "the buyer's letterhead and a payee",
      { from: 'Harbour Foods Ltd\n12 Dock Road\nwww.harbourfoods.example', to: 'Pay to\nBrindlewick Ltd\n4 Mill Road' },
    ],
    ['a journey from somewhere', { facts: 'From: Leeds Station\nTo: Hull Docks' }],
    [
      'a slogan over the address',
      { from: 'Brindlewick Joinery\n\n\nFine Woodwork Since Always\n4 Mill Road\nLeeds LS1 4AB' },
    ],
    [
      'a building over the street',
      { from: 'Granary House\n4 Mill Road\nLeeds LS1 4AB', foot: 'Thank you for choosing Brindlewick' },
    ],
    ['a department over the street', { from: 'Accounts Receivable\n4 Mill Road\nLeeds LS1 4AB' }],
    ['a previous balance that was paid', { facts: 'Previous balance|500.00\nPayment received|-500.00' }],
    ['a previous balance in the table', { lines: lines('Balance forward|||500.00'), sums: sums('Total due|£630.00') }],
    [
      'an unpaid invoice in the table',
      { lines: lines('Unpaid invoice BF-377|||500.00'), sums: sums('Total due|£630.00') },
    ],
    [
      'a last bill in the table',
      { lines: lines('Amount of your last bill|||500.00'), sums: sums('Total due|£630.00') },
    ],
    [
      'a deposit before the total',
      { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Less deposit|-56.00', 'Total|£100.00') },
    ],
    [
      'a deposit in the table',
      { lines: lines('Deposit received 9 January|||-30.00'), sums: sums('Total due|£100.00') },
    ],
    [
      'a gift card after the tax',
      { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Gift card|-56.00', 'Total|£100.00') },
    ],
    ['a credit after the total', { sums: underTotal('Credits|-56.00', 'Balance due|£100.00') }],
    ['a deposit that is due', { sums: underTotal('Deposit due|56.00') }],
    ['a payment by card with no balance', { sums: underTotal('Visa 4242|156.00') }],
    ['a balance in unknown words', { sums: underTotal('Cheque 1042|56.00', 'Remainder|100.00') }],
    ['a retention', { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Holdback 10%|-13.00', 'Amount due|£143.00') }],
    ['a second tax in unknown words', { sums: sums('Subtotal|130.00', 'GST|6.50', 'RST|9.10', 'Total|£145.60') }],
    ['a tax as a line with a quantity', { lines: lines('Sales tax|1|26.00|26.00'), sums: sums('Total|£156.00') }],
    [
      'a tax as a line in more words',
      { lines: lines('Travis County sales tax on goods|||10.73'), sums: sums('Total|£140.73') },
    ],
    ['a surcharge by rate', { sums: sums('Subtotal|130.00', 'Fuel 10%|13.00', 'Total|£143.00') }],
    ['tax that is included, by rate only', { sums: sums('Total|£130.00'), foot: 'All prices include VAT at 30%.' }],
    ['tax that is not yet added', { sums: sums('Total|£130.00'), foot: 'All prices are subject to VAT at 20%.' }],
    [
      'tax under the reverse charge',
      { sums: sums('Subtotal|130.00', 'Total|£130.00'), foot: 'Reverse charge: customer to pay VAT to HMRC|£26.00' },
    ],
    [
      'tax for information under the reverse charge',
      { sums: sums('Subtotal|130.00', 'VAT 20% (reverse charge)|26.00', 'Total|£130.00') },
    ],
    ['a discount after the tax', { sums: underTotal('Discount|-6.00', 'Amount due|£150.00') }],
    ['a card fee after the total', { sums: underTotal('Card fee|4.00', 'Amount due|£160.00') }],
    ['a higher amount after the due date', { sums: underTotal('Amount due after 1 April|£160.00') }],
    ['a lower amount for paying early', { sums: underTotal('Amount due by 12 March|£152.88', 'You keep|3.12') }],
    ['instalments', { sums: underTotal('Due 1 April|78.00', 'Due 1 May|78.00') }],
    ['a first page alone', { sums: sums('Subtotal|£130.00'), foot: 'Page 1 of 2' }],
    ['a first page alone, with its total', { sums: sums('Total|£130.00'), foot: 'Continued on next page' }],
    ['a free line in words', { lines: lines('Washers|3|Free|Free') }],
    ['a line with a dash for its amount', { lines: lines('Washers|3|-|-') }],
    ['a line that is not charged', { lines: lines('Site visit|1|0.00|n/c') }],
    ['a heading at zero', { lines: lines('Thank you for your order|||0.00') }],
    [
      'a last line that is called delivery',
      {
        lines: 'Description|||Amount\nConsulting|||100.00\nDelivery|||30.00',
        sums: 'VAT 20%|||26.00\nTotal|||£156.00',
      },
    ],
    [
      'a timesheet behind a total with no tax',
      {
        sums: sums('Total|£130.00'),
        foot: '\fActivity|Hours|Rate|Amount\nMonday|2|50.00|100.00\nTuesday|3|10.00|30.00\n||Total|£130.00',
      },
    ],
    [
      'a statement of open invoices at the foot',
      { foot: 'Invoice no|Date|Amount\nBF-377|9 January 2026|500.00\nAccount balance||656.00' },
    ],
    [
      'a German letter with a delivery date first',
      { ...GERMAN, date: 'Lieferschein LS-88 vom 20.02.2026', foot: 'Leeds, den 02.03.2026' },
    ],
    [
      'a German amount left in unknown words',
      { ...GERMAN, sums: `${GERMAN.sums}\n${sums('Guthaben|-56,00', 'Verbleiben|100,00 €')}` },
    ],
    [
      'a German deposit on bottles',
      { ...GERMAN, sums: sums('Netto|130,00', 'MwSt 20%|26,00', 'Pfand|4,00', 'Gesamtbetrag|160,00 €') },
    ],
    ['a late fee on the account', { sums: underTotal('Finance charge|4.00', 'Balance due|£160.00') }],
    ['an earlier balance in unknown words', { sums: underTotal('Earlier invoices|30.00', 'Amount due|£186.00') }],
    [
      'an earlier balance before the total',
      { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'From February|30.00', 'Total due|£186.00') },
    ],
    [
      'a payment in unknown words before the amount due',
      { sums: sums('Subtotal|130.00', 'VAT 20%|26.00', 'Cheque 1042|-56.00', 'Amount due|£100.00') },
    ],
    [
      'a payment in unknown words with no tax',
      { sums: sums('Subtotal|130.00', 'Cheque 1042|-30.00', 'Amount due|£100.00') },
    ],
    ['an optional line that is not added', { lines: lines('Optional: painting|1|40.00|(40.00)') }],
    ['an empty date before the due date', { date: 'Date:\nDue date: 1 April 2026', foot: 'Leeds, 2 March 2026' }],
    ['a span of days as the date', { date: 'Date: 1 February 2026 - 28 February 2026', foot: 'Leeds, 2 March 2026' }],
    ['a number of the seller for its order', { facts: 'Order confirmation no: 7712' }],
    [
      'a purchase order from the buyer',
      { title: 'PURCHASE ORDER', number: 'PO number: BF-501', facts: '\n\nInvoice to:\nAccounts' },
    ],
    ['an estimate in more words', { title: 'Estimate for repairs' }],
    ['a debit note', { title: 'DEBIT NOTE', number: 'Debit note no: BF-501', facts: 'Invoice no: BF-377' }],
    [
      "a sender's line and another firm's account",
      {
        from: 'Jo Marsh • 4 Mill Road • Leeds LS1 4AB',
        to: 'Ann Reed\n12 Dock Road\nHull HU1 2CD',
        foot: 'Millside Ltd\nIBAN GB82 WEST 1234 5698 7654 32',
      },
    ],
    ["a short number of an order that may be either side's", { ...GERMAN, facts: 'Auftrag-Nr:|31' }],
    ['a list that has a line, under no headings', { lines: 'Meals in February|||90.00' }],
    ['a number that says what it is, under a label for another', { number: 'Replaces:|INV-1042' }],
    [
      'tax within the prices that its rate does not give',
      { sums: sums('incl. VAT 20%|5.00', 'Total|£130.00', 'incl. VAT 20%|21.00') },
    ],
    [
      'a total and a payment among the lines',
      {
        lines:
          'Description|||Amount\nRoom|||100.00\nMeals|||30.00\nTotal of the stay in March|||130.00\nUPI transfer|||-130.00',
        sums: sums('Total|£130.00'),
      },
    ],
    ['"Your no" beside a number', { facts: 'Your no: R-3390' }],
    ['a number in a sentence that may be an order', { ...GERMAN, facts: 'zur Auftragsnummer 518844170932' }],
    ['two orders under two labels', { facts: 'Your order no: 24418907\nPurchase order no: DENISE1021' }],
    ['a bare order beside a reference number', { facts: 'Reference no: 4500918233\nOrder number: 1188402' }],
    [
      'a subtotal, a deduction and unknown words',
      { sums: sums('Subtotal|130.00', 'Adjustments|-10.00', 'Altogether|£120.00') },
    ],
    ['a number with brackets in it', { number: 'Invoice no: 0/0(031)0052' }],
    ['a landlord', { facts: 'Landlord: Oakfield Estates Ltd' }],
    ['a dollar, and a town that is not known', { from: from('Petone 5012'), to: to(), sums: sums('Total|$130.00') }],
    ...['Romford RM1 4AB', '00179 Roma RM', 'We also accept payment in US dollars.'].map((foot): [string, Parts] => [
      `no currency, and "${foot}"`,
      { sums: PLAIN.sums.replace('£', ''), foot },
    ]),
    [
      "the buyer's reference in a series like that of invoices",
      { number: 'Sale no: 88213', facts: 'Your ref: RE-2231' },
    ],
    ['a mark of a copy at the head and the foot', { from: 'Original Copy\nEngland', foot: 'Original Copy' }],
    ['lines with whole amounts and no headings', { lines: 'Bolts, 2 boxes|||100\nNuts, 3 boxes|||30' }],
    ['a count of orders', { facts: 'Orders: 12' }],
    ['a payment of the total in a list', { foot: 'Payments received\nDate|Method|Amount\n02-03-2026|Visa|£156.00' }],
    [
      'a payee and another firm',
      { from: '', foot: `${PLAIN.from}\n\n\nRemit to: Northern Services Ltd\nPO Box 4648\nYork YO1 7HH` },
    ],
    [
      'no currency between an American and a Canadian address',
      { ...AMERICAN, to: to('Toronto, Canada'), sums: AMERICAN.sums.replace('$', '') },
    ],
    ['an amount that is free of tax', { sums: sums('VAT free amount|130.00', 'Total|£130.00') }],
    [
      'a share of the goods beside a charge',
      { sums: sums('Subtotal|130.00', 'Delivery|10.00', 'Service 10%|13.00', 'Total|£153.00') },
    ],
    [
      'no currency between two Italian addresses',
      {
        from: from('Milano MI 20121'),
        to: to('Como CO 22100'),
        sums: sums('Subtotal|130.00', 'IVA 20%|26.00', 'Total|156.00'),
      },
    ],
    [
      'a currency that is not known',
      { ...AMERICAN, facts: 'Currency: Pound Sterling', sums: AMERICAN.sums.replace('$', '') },
    ],
    [
      'only an account in dollars',
      { sums: PLAIN.sums.replace('£', ''), foot: 'Sterling account|US Dollar\n12345678|87654321' },
    ],
    [
      'an old debt in a list with no headings',
      {
        lines: '01/01/2026|Unpaid invoice BF-480|January|100.00\n02/03/2026|Monthly service|March plan|30.00',
        sums: sums('Amount due|£130.00'),
      },
    ],
    [
      'amounts with tax in a list with no headings',
      {
        lines: 'Bolts zinc|Warehouse|100.00|20.00|120.00\nNuts brass|Warehouse|30.00|6.00|36.00',
        sums: '|||Total|£156.00',
      },
    ],
    ['a part payment in a list', { foot: 'Payment history\nDate|Method|Amount\n13-03-2026|Visa|£56.00' }],
    [
      'a firm that takes the card payments',
      {
        from: 'Brindlewick\nwww.brindlewick.com',
        foot: 'Payments processed by Worldpay Ltd, 25 Walbrook Road, London EC4N 8AF',
      },
    ],
    ['an order that goes on after a space', { facts: 'As per your purchase order 8100 45217 dated 18 February' }],
    ["an unknown label for something of the buyer's", { ...GERMAN, facts: 'Ihr Beleg|B-260412' }],
    [
      'orders in a column that has run into another',
      {
        lines:
          'Description|Qty Your PO|Unit price|Amount\nBolts|2 ea P26-01|50.00|100.00\nNuts|3 ea P26-01|10.00|30.00',
      },
    ],
    ['tax within the prices that is printed twice', { sums: sums('VAT|26.00', 'Total VAT|26.00', 'Total|£130.00') }],
    ['a credit slip', { title: 'CREDIT SLIP' }],
    ['a site of the work', { from: '', facts: '\n\nProject\nRiverside Homes Ltd\n7 Depot Road\nYork YO1 7HH' }],
  ])('doubts a page with %s', (_, parts) => expect(read(parts).doubts).not.toEqual([]));

  it.each([
    ['26-03-02', ['2026-03-02', '2002-03-26']],
    ['26/02/28', ['2026-02-28', '2028-02-26']],
    ['26-02-26', '2026-02-26'],
    ['25-02-26', '2026-02-25'],
    ['26.03.18', '2018-03-26'],
    ['19/03/18', '2018-03-19'],
  ])('reads %s with its year first too, if only that is a recent date', (printed, expected) => {
    vi.setSystemTime('2026-03-10');
    onTestFinished(() => void vi.useRealTimers());
    const { invoice, doubts } = read({ date: `Date: ${printed}` });
    expect(doubts[0] ? [doubts[0].expected, doubts[0].found] : invoice?.issueDate).toEqual(expected);
  });
});
