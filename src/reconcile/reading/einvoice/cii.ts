import type { Adjustment, Amount, InvoiceLine } from '../../types.js';
import {
  adjustments,
  date,
  decimal,
  decimalOf,
  discount,
  inCurrency,
  itemsOrTotal,
  negate,
  nonZero,
  type Syntax,
  sum,
} from './values.js';
import { all, type Element, first, text, texts } from './xml.js';

// Where a step has two names, the second is ZUGFeRD 1's.
const ORDER = 'BuyerOrderReferencedDocument/IssuerAssignedID|ID';

export function isCii(root: Element): boolean {
  return /^CrossIndustry(Invoice|Document)$/.test(root.name);
}

export function readCii(root: Element): Syntax {
  const header = first(root, 'ExchangedDocument|HeaderExchangedDocument');
  const trade = first(root, 'SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction');
  const agreement = first(trade, 'ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement');
  const settlement = first(trade, 'ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement');
  const totals = 'SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation';
  const currency = text(settlement, 'InvoiceCurrencyCode')?.toUpperCase() ?? null;
  // A total may be stated again in the currency of the seller's tax accounts.
  const total = (name: string): Amount | null => {
    const children = all(settlement, `${totals}/${name}`).filter((amount) => inCurrency(amount, currency));
    return decimal({ name: totals, attributes: {}, text: '', children }, name);
  };
  const { allowances, charges } = adjustments(all(settlement, 'SpecifiedTradeAllowanceCharge'));
  const means = all(settlement, 'SpecifiedTradeSettlementPaymentMeans');
  const payee = text(settlement, 'PayeeTradeParty/Name');
  const tradingName = text(agreement, 'SellerTradeParty/SpecifiedLegalOrganization/TradingBusinessName');
  const lines = all(trade, 'IncludedSupplyChainTradeLineItem').filter(isBilled);
  return {
    typeCode: text(header, 'TypeCode'),
    notes: [
      ...texts(header, 'IncludedNote/Content'),
      ...texts(settlement, 'SpecifiedTradePaymentTerms|SpecifiedTradeSettlementPaymentMeans/Description|Information'),
    ],
    debitedAccounts: means.flatMap((one) => accounts(one, 'PayerPartyDebtorFinancialAccount')),
    priced: lines.flatMap((line) => all(line, `${LINE_SETTLEMENT}/${LINE_TOTALS}`)),
    stated: {
      documentType: 'invoice',
      invoiceNumber: text(header, 'ID'),
      issueDate: date(text(header, 'IssueDateTime/DateTimeString|DateTime') ?? text(header, 'IssueDateTime')),
      supplier: text(agreement, 'SellerTradeParty/Name'),
      supplierTaxIds: texts(agreement, 'SellerTradeParty/SpecifiedTaxRegistration/ID'),
      buyer: text(agreement, 'BuyerTradeParty/Name'),
      buyerTaxIds: texts(agreement, 'BuyerTradeParty/SpecifiedTaxRegistration/ID'),
      payee: payee === tradingName ? null : payee,
      accounts: means.flatMap((one) => accounts(one, 'PayeePartyCreditorFinancialAccount')),
      currency,
      netTotal: total('TaxBasisTotalAmount'),
      taxTotal: total('TaxTotalAmount'),
      grossTotal: total('GrandTotalAmount'),
      prepaid: total('TotalPrepaidAmount'),
      rounding: total('RoundingAmount'),
      previousBalance: null,
      amountDue: total('DuePayableAmount'),
      orderReferences: texts(agreement, ORDER),
      pricesIncludeTax: false,
      allowances: itemsOrTotal(allowances, total('AllowanceTotalAmount')),
      charges: itemsOrTotal([...charges, ...freight(settlement)], total('ChargeTotalAmount')),
      lines: lines.map(readLine),
    },
  };
}

function accounts(means: Element, name: string): string[] {
  return all(means, name).flatMap((account) => text(account, 'IBANID') ?? text(account, 'ProprietaryID') ?? []);
}

function freight(settlement: Element | undefined): Adjustment[] {
  return all(settlement, 'SpecifiedLogisticsServiceCharge').flatMap((charge) => {
    const amount = decimal(charge, 'AppliedAmount');
    return amount === null ? [] : [{ description: text(charge, 'Description'), amount }];
  });
}

/** Among sub-lines, a group repeats the sum of its details, and an information line is not charged. */
function isBilled(line: Element): boolean {
  return !/^(GROUP|INFORMATION)$/.test(text(line, 'AssociatedDocumentLineDocument/LineStatusReasonCode') ?? '');
}

const LINE_SETTLEMENT = 'SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement';
const LINE_TOTALS = 'SpecifiedTradeSettlementLineMonetarySummation|SpecifiedTradeSettlementMonetarySummation';

function readLine(line: Element): InvoiceLine {
  const product = first(line, 'SpecifiedTradeProduct');
  const agreement = first(line, 'SpecifiedLineTradeAgreement|SpecifiedSupplyChainTradeAgreement');
  const settlement = first(line, LINE_SETTLEMENT);
  const quantity = first(line, 'SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery/BilledQuantity');
  const net = first(agreement, 'NetPriceProductTradePrice');
  const gross = first(agreement, 'GrossPriceProductTradePrice');
  return {
    description: text(product, 'Name') ?? text(product, 'Description'),
    items: ['BuyerAssignedID', 'SellerAssignedID', 'GlobalID'].flatMap((name) => texts(product, name)),
    orderReference: text(agreement, ORDER),
    orderLine: text(agreement, 'BuyerOrderReferencedDocument/LineID'),
    quantity: decimalOf(quantity),
    unit: quantity?.attributes.unitCode ?? null,
    unitPrice: decimal(net, 'ChargeAmount') ?? afterDiscounts(gross),
    priceBase: nonZero(decimal(net, 'BasisQuantity') ?? decimal(gross, 'BasisQuantity')),
    discount: discount(adjustments(all(settlement, 'SpecifiedTradeAllowanceCharge'))),
    amount: decimal(settlement, `${LINE_TOTALS}/LineTotalAmount`),
    taxRate: decimal(first(settlement, 'ApplicableTradeTax'), 'RateApplicablePercent|ApplicablePercent'),
  };
}

function afterDiscounts(gross: Element | undefined): Amount | null {
  const price = decimal(gross, 'ChargeAmount');
  const off = discount(adjustments(all(gross, 'AppliedTradeAllowanceCharge')));
  return price === null || off === null ? price : sum([price, negate(off)]);
}
