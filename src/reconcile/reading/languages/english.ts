import type { Language } from './language.js';

export const english: Language = {
  number: 'no|number|num|nbr|id|ref|reference|#|nos|numbers|identifier|serial no|serial number',
  of: 'of',
  titles: {
    invoice:
      'invoice|tax invoice|vat invoice|gst invoice|sales invoice|commercial invoice|service invoice|' +
      'customer invoice|bill|inv|bill of supply|retail invoice|standard invoice|tax invoice receipt|' +
      'invoice receipt|e invoice|fee note|fee invoice|monthly invoice|subscription invoice|export invoice|' +
      'rent invoice|rental invoice|simplified tax invoice|gst tax invoice|tax inv|billing invoice|freight invoice|' +
      'vendor invoice|supplier invoice|your invoice|consulting invoice|cash invoice',
    receipt:
      'receipt|payment receipt|sales receipt|tax receipt|cash receipt|official receipt|order receipt|your receipt',
    'credit-note':
      'credit note|credit memo|credit memorandum|credit invoice|adjustment note|tax credit note|sales credit note|' +
      'refund|cancellation invoice|credit advice|refund receipt|refund invoice',
    part: 'partial invoice|part invoice|progress invoice|interim invoice|final invoice',
    correction:
      'corrected invoice|corrective invoice|revised invoice|amended invoice|replacement invoice|' +
      'invoice correction',
    deposit:
      'deposit invoice|advance invoice|down payment invoice|down payment request|prepayment invoice|' +
      'deposit request|advance payment invoice',
    order:
      'order confirmation|order acknowledgement|order acknowledgment|confirmation of order|purchase order|' +
      'sales order',
    quotation: 'quotation|quote|estimate|offer|proposal',
    'delivery-note':
      'delivery note|delivery notes|packing slip|packing list|dispatch note|despatch note|delivery order|' +
      'delivery docket',
    reminder:
      'reminder|payment reminder|overdue notice|dunning letter|dunning notice|final notice|final demand|' +
      'first reminder|second reminder|final reminder|past due notice',
    statement: 'statement|statement of account|account statement|customer statement|remittance advice',
    'pro-forma': 'pro forma|pro forma invoice|draft invoice|draft',
    'self-billed':
      'self billing invoice|self billed invoice|self billing|self bill invoice|recipient created tax invoice',
    test: 'test invoice',
  },
  fields: {
    documentNumber:
      '#|document #|doc #|our ref|invoice code|billing document|billing document #|voucher #|billing no|' +
      'billing number|e invoice code|reference nbr',
    precedingInvoice:
      'original invoice|original invoice #|related invoice|for invoice|for invoice #|against invoice|' +
      'against invoice #|replaces invoice|replaces invoice #|corrects invoice|credited invoice|applies to invoice|' +
      'previous invoice|reversal of',
    issueDate:
      'invoice date|invoice tax date|date of invoice|issue date|date of issue|date issued|issued on|issued|' +
      'issued at|issued date|billing date|bill date|document date|credit note date|credit date|inv date|' +
      'invoiced on|receipt date|issuing date|date of issuance|invoiced date|date invoiced|date of bill|' +
      'invoice issue date|date of document|invoice dt|invoice dated|invoice created|invoice creation date|' +
      'invoice issued|invoice issued on|invoice issue|billed on|date billed|date of billing|emission date|' +
      'date of emission|issuance date|doc date|date of receipt|credit memo date|invoice generated on|' +
      'date tax point|invoice date tax point|tax point invoice date',
    date:
      'date|print date|printed at|printed on|created|created on|date created|creation date|tax point|tax date|' +
      'tax point date|posting date|dt|generated on|generated|statement date|sent on|date sent|transaction date|' +
      'created at|submitted on|dated on|place and date|place date|date added',
    dated: 'dated|of|from|on',
    dueDate:
      'due|due date|date due|due on|due by|payment due|payment due date|payment due by|pay by|payable by|pay until|' +
      'please pay by|please pay until|please remit until|invoice due date|pay before|due before|payable before|' +
      'payable until|payable on|payment deadline|deadline|payment before|payment due on|maturity date|due until|' +
      'pay by date|due dt|net due date|payment until|please pay before|expiry date|expiration date',
    order:
      'po|po #|purchase order|purchase order #|purchase orders|your order|your order #|your orders|customer order|' +
      'customer order #|customer po|customer po #|your po|your po #|client po|buyers order #|cust po|po so|po so #|' +
      'cust order #|client order #|purchase order code|purchase order ref #|buyer order #|buyer po|buyer po #|' +
      'client po #|cust po #|customer purchase order|customer purchase order #|your purchase order|' +
      'your purchase order #|client order|purchase #|lpo|lpo #|po code|your order ref #|buyers order|' +
      'external document #',
    someOrder: 'order|order #|orders|order code|web order|web order #|online order #|order ref #',
    sellerOrder: 'our order|our order #|sales order|sales order #|so #|source',
    buyerReference:
      'your ref|your reference|customer ref|customer reference|buyer reference|client reference|client ref',
    customerNumber:
      'customer #|client #|account #|customer code|customer account|customer account #|billing id|' +
      'billing account #|cust #|client code|debtor #|member #|membership #|subscriber #|user id|acct #|a c #|' +
      'your account #|your customer #',
    supplier:
      'from|seller|supplier|vendor|issued by|sold by|bill from|billed from|billed by|invoice from|service provider|' +
      'provider|sender|issuer|seller details|supplier details|our details|our information|contractor|biller|' +
      'billing from|invoiced by|seller name|supplier name|vendor name|vendor details|seller information|' +
      'supplier information|vendor information|merchant|bill by|invoice by|provided by|seller address|' +
      'supplier address|vendor address|exporter|issued from|store name|store details|on behalf of',
    buyer:
      'to|bill to|billed to|billing to|invoice to|invoiced to|invoice for|sold to|buyer|customer|client|recipient|' +
      'billing address|bill to address|invoice address|customer name|client name|customer details|client details|' +
      'buyer details|billing details|issued to|prepared for|purchaser|party|guest name|customer address|' +
      'billing information|client information|customer information|charge to|charged to|customer info|client info|' +
      'billing info|buyer name|buyer information|buyer address|client address|invoicee|payer|receiver|addressee|' +
      'addressed to|invoice recipient|recipient details|bill to party|sold to party|bill to name|bill to customer|' +
      'details of receiver|importer|patient|patient name|tenant|invoicing address|invoicing and shipping address|' +
      'billing and shipping address|customer billing address|billed to name|receipt for|receipt to|for|' +
      'payment address|details of reciever|patient information|patient details',
    landlord: 'landlord',
    shipTo:
      'ship to|shipped to|deliver to|delivered to|delivery address|shipping address|consignee|service address|' +
      'ship to address|shipping to|delivery to|shipping details|shipping information|delivery details|job address|' +
      'site address|job site|service location|details of consignee|ship to party|shipment address|' +
      'service usage address|usage address|site',
    name: 'name|company|company name|business name',
    accountHolder:
      'account holder|account name|beneficiary|beneficiary name|payable to|pay to|remit to|checks payable to|' +
      'cheques payable to|make all checks payable to|in favor of|in favour of|payee|remit to address|' +
      'remittance address|remit payment to|please remit to|send payment to|make checks payable to|' +
      'make cheques payable to|make all cheques payable to|a c name|acc name|account owner|account holder name|' +
      'bank account name|bank account holder|a c holders name|recipient',
    taxId:
      'vat|vat #|vat reg|vat reg #|vat registration|vat registration #|vat id #|vat code|tax #|tax id #|' +
      'tax registration #|federal tax id|ein|abn|gstin|gstin uin|gst #|gst reg #|hst #|trn|tin|vatin|' +
      'vat identification #|tax identification #|vat tin|gst registration #|gst hst #|tax reg #|our vat #|' +
      'our vat id|our tax id|fein|uen|nip',
    buyerTaxId:
      'your vat|your vat #|customer vat|customer vat #|client vat #|buyer vat #|customer tax #|your tax #|' +
      'customer abn|recipients vat id|recipient vat #|customer gstin|buyer gstin|client tax #|buyer tax #|' +
      'customer vat id #|your vat id #|your vat reg #|customer vat reg #',
    contact:
      'phone|phone #|tel|telephone|fax|mobile|email|mail|web|website|iban|bic|swift|company #|company reg #|' +
      'registration #|registered office|sort code|ph|mob|cell|e mail|telephone #|company registration #|' +
      'registered in|head office|corporate office|routing|routing #|ifsc|ifsc code|bsb|ph #|' +
      'coc|coc #|chamber of commerce',
    currency:
      'currency|invoice currency|amounts in|all amounts in|all amounts are in|prices in|prices are in|' +
      'currency code|all prices in|all prices are in|amounts are in|all charges and prices are in|payable in|' +
      'document currency',
    paymentTerms:
      'terms|payment terms|terms of payment|payment method|payment by|method of payment|payment mode|payment type|' +
      'payment',
    paymentReference: 'payment reference|payment communication|payment ref|remittance reference',
    other:
      'general terms|general terms and conditions|' +
      'payment advice|delivery date|date of delivery|date of supply|supply date|service date|date of service|' +
      'ship date|shipping date|order date|po date|date of order|start date|end date|next billing date|' +
      'next bill date|next invoice date|last bill date|previous bill date|original invoice date|sale date|period|' +
      'billing period|service period|page|po box|tracking #|contract #|project #|job #|transaction #|booking #|' +
      'item #|part #|address|attn|attention|contact|notes|note|details|description|subject|status|salesperson|' +
      'project|bank|bank name|bank details|valid until|summary|invoice summary|invoice details|invoice total|' +
      'invoice amount|invoice period|order total|thank you|check in|check out|arrival|departure|arrival date|' +
      'departure date|dispatch date|despatch date|shipped on|shipment date|delivered on|date shipped|date ordered|' +
      'ordered on|order placed|purchase date|date of purchase|date of sale|sell date|date of birth|renewal date|' +
      'contract date|quote date|ack date|delivery note date|payment details|payment information|' +
      'payment instructions|payment options|banking details|terms and conditions|terms conditions|comments|remarks|' +
      'signature|authorized signatory|authorised signatory|ship via|sales rep|fob|hotel details|amount in words|' +
      'place of supply|order details|order summary|order status|order type|invoice information|invoice info|' +
      'invoice status|invoice type|invoice items|invoice notes|invoice terms|contact details|contact information|' +
      'questions|accounts receivable|accounts department|billing department|finance department|' +
      'remittance text|remittance information|banking institution|sold at|' +
      'original for recipient|original for receipient|preceding invoice date|shipped date',
    possibleOrder:
      'your ref|your reference|your ref #|your reference #|customer ref|customer reference|customer reference #|' +
      'customer ref #|client reference|client ref|cust ref|work order|work order #|requisition #|call off #|' +
      'release #|reference|ref|your no|reference no|requisition',
    paymentDate: 'payment date|date paid|paid on|paid date|date of payment',
  },
  columns: {
    position:
      '#|pos|position|line|line #|sl|sl #|sr #|s #|item position|sn|sno|ser #|serial #|ln|nr|' +
      'po line|po line #|order line|order line #|po item',
    item:
      'item #|item code|sku|code|product code|product #|part #|article #|art #|stock code|model|material|' +
      'material #|ean|gtin|catalog #|ref|reference|item id|product id|part|cat #|catalogue #|upc|isbn|barcode|' +
      'style|stock #|model #|item ref|product ref|mpn',
    buyerItem: 'your item|your item #|your part #|customer part #|customer item|your code|your material #',
    order: 'po|po #|order #|your order|purchase order',
    description:
      'description|item|items|product|products|service|services|details|particulars|activity|task|name|article|' +
      'goods|title|item description|work|designation|desc|descr|subject|project|concept|specification|narrative|' +
      'memo|plan|subscription|line item|line items|treatment|procedure|job|task name|item name|product name|' +
      'expense|expenses|deliverable',
    quantity:
      'quantity|qty|qnty|quant|hours|hrs|days|count|shipped|delivered|invoiced|billed|pcs|pieces|nights|usage|' +
      'no of units|qt|qnt|qtty|hour|hr|nos|seats|licenses|licences|months|miles|qty shipped|ship qty|no of items|' +
      'number of units|number of hours|no of hours|no of days|consumption|qty invoiced',
    unit: 'unit|units|uom|um|unit of measure|measure|u m',
    unitPrice:
      'unit price|unit cost|price each|each|rate|price per unit|price unit|unit rate|unit amount|hourly rate|' +
      'per unit|item price|cost per unit|unit net|unit value|price per item|list price|u price|unitprice|price ea|' +
      'ea price|cost each|price item|price per hour|rate per hour|rate hour|day rate|daily rate|unit net price|' +
      'net unit price|per item|per hour|unit fee|unit charge|sales price|selling price|price pc|price piece|' +
      'single price|tariff|hourly|price per one',
    price: 'price|cost|fee|fees|charge|charges',
    per: 'per|price base|price per',
    discount: 'discount|disc|rebate|discount rate|discount amount|adjust|adjustment',
    tax:
      'tax|taxes|vat|gst|hst|cgst|sgst|igst|tax rate|vat rate|gst rate|sales tax|vat amount|tax amount|taxed|utgst|' +
      'cess|pst',
    amount:
      'amount|total|line total|subtotal|sum|value|net|gross|extended|extension|ext price|extended price|ext|' +
      'net worth|gross worth|taxable value|amt|totals|line amount|line price|total price|total cost|extended cost|' +
      'ext cost|ext amount|row total|nett|taxable amount|net amount|net value|debit|debits',
    basis: 'excl|excluding|ex|exc|incl|including|inc|without|w o|with|before|after|pre|no tax|no vat',
    other:
      'date|period|hsn|sac|weight|ordered|qty ordered|order qty|quantity ordered|back ordered|backorder|b o|' +
      'interval|batch|lot|expiry|size|color|colour|origin|country of origin|hs code|currency|mrp|start|end|credit|' +
      'credits|payments',
  },
  sums: {
    total:
      'total|tot|totals|sum|amount|total amount|invoice amount|invoice value|total price|total cost|total charges|' +
      'amt|total value|total fees|total fee|total bill|bill amount|order total|total order|total billed|' +
      'amount billed|total invoiced|amount invoiced|total current charges|current charges|new charges|' +
      'total new charges|amount charged|total charged',
    subtotal:
      'goods|subtotal|sub|goods total|items total|lines total|line total|total goods|after discount|less discount|' +
      'total after discount|item total|item subtotal|items subtotal|product total|products total|total products|' +
      'merchandise|total lines|sum of lines|total before discount|before discount|line extension amount',
    net: 'net|nett|taxable|tax base|base|untaxed|pre tax|vatable|tax basis|net worth|assessable|tax exclusive amount',
    gross:
      'gross|grand total|invoice total|total invoice|total for this invoice|total this invoice|gross worth|' +
      'overall total|final total|final amount|total gross|tax inclusive amount|' +
      'credit total|credit note total',
    excluding: 'excl|excluding|ex|exc|exclusive|without|before|w o',
    including: 'incl|including|inc|inclusive|includes|included|with|of which|after',
    tax:
      'tax|taxes|vat|gst|hst|pst|qst|cgst|sgst|igst|sales tax|utgst|cess|value added tax|goods and services tax|' +
      'consumption tax|sst|v a t|ppn|moms|mva|kdv|igv|itbis',
    due:
      'left to pay|due|payable|to pay|balance|owing|outstanding|please pay|residual|to be paid|remaining|' +
      'pay this amount|net payable|net due|net to pay|owed|you owe|you pay|for payment|total payment due|' +
      'payment due|unpaid|open amount|amount to pay|total pay',
    paid:
      'paid|payment|payments|received|prepaid|prepayment|deposit|advance|down payment|paid to date|credit applied|' +
      'credits applied|prepayments|deposits|retainer|payment made|payments made|tendered|settled|applied|' +
      'gift card|gift certificate|account credit|store credit|applied balance',
    discount:
      'disc|discount|discounts|rebate|allowance|allowances|coupon|voucher|promotion|credit|credits|promo|reduction|' +
      'deduction|deductions|markdown|off',
    charge:
      'shipping|freight|delivery|postage|handling|carriage|packaging|packing|charges|surcharge|s h|insurance|' +
      'transport|fee|other|shipping cost|shipping charges|courier|fees|service charge|gratuity|tip|duty|levy|p p|' +
      'overhead|markup|commission|contingency|charges applied|misc|miscellaneous',
    rounding: 'rounding|round off|rounded off|rounding off|rounding adjustment|roundoff',
    earlier:
      'previous balance|prior balance|earlier balance|old balance|opening balance|overdue balance|past due|' +
      'previous unpaid balance|previous outstanding balance|balance forward|balance brought forward|balance b f|' +
      'arrears|last bill|previous bill|last invoice|previous invoice',
    carried: 'carried forward|carried over|brought forward|carry over|page total|continued',
    aside:
      'weight|capital|late|interest|within|if|early|quantity|qty|hours|saved|savings|limit|exchange rate|in words|' +
      'points|cash discount|settlement discount|you saved|volume|cartons|packages|pieces|saving|' +
      'deposit required|reverse charge|wt',
    filler:
      'of|in|on|at|the|for|this|and|plus|less|invoice|order|now|rate|value|sales|state|already|to|your|costs|cost|' +
      'charges|charge|standard|reduced|all|from|current|new|applicable|output|add|local|city|county|federal|made|' +
      'fixed|if any|figures',
    withheld: 'withholding|withholding tax|withheld|tax withheld|wht|tds|retention|retainage|holdback|cis deduction',
  },
  remarks: {
    paid:
      'paid in full|already paid|paid by credit card|paid by card|paid by paypal|paid via|paid with thanks|' +
      'paid in cash|has been paid|payment received with thanks|received with thanks|do not pay|no payment is due|' +
      'no payment due|no payment required|no payment is required|has been charged to your|paid by bank transfer|' +
      'paid by check|paid by cheque|paid online|paid through|payment received in full|was charged to your|' +
      'no need to submit payment',
    paidStamp: 'paid|fully paid|status paid|payment status paid|invoice paid',
    directDebit:
      'will be debited|will be collected|collected by direct debit|we will debit|we will collect|' +
      'will be automatically charged|will be charged automatically|will be auto billed|' +
      'will be taken by direct debit|will be charged to your',
    debitMethod: 'direct debit|sepa direct debit|autopay',
    debitedAccount:
      'from your account|from your bank account|your iban|debited from|debit your account|debited from account|' +
      'collected from account|debited account|debtor iban',
    unless: 'must|shall|to be|may|can|are|if|not|no|unless|until|once|when|should|otherwise|case|interest|late',
    payments: 'payments|payment history|transactions',
    copy: 'copy|duplicate|invoice copy|copy invoice|copy of invoice|duplicate invoice|reprint',
    void: 'void|voided|cancelled|canceled',
    continued: 'continued|continued on next page|continued overleaf',
    notAnInvoice: 'this is not an invoice|not an invoice|this is not a bill|this is not a request for payment',
  },
  names: {
    legalForm:
      'ltd|limited|private limited|llc|inc|incorporated|corp|corporation|plc|llp|lp|co|pty|pte|pvt|company|ab|as|' +
      'aps|oy|oyj|sp z o o|s r o|kft|lda|ltda|doo|sdn bhd|kk|pllc|bhd|pjsc|jsc|fze|fzco|fz llc|ou|uab|sia|zrt|asa|' +
      'ltee|cic|proprietary',
    street:
      'street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|suite|floor|po box|parkway|pkwy|highway|' +
      'court|ct|pl|square|sq|terrace|close|crescent|circle|plaza|building|bldg|apt|hwy|nagar|marg|sector|' +
      'business park|industrial estate|trail|unit|house',
    salutation: 'mr|mrs|ms|attn|attention|dear|c o',
    bank: 'bank|paypal|factors|factoring|banking',
    thirdParty:
      'powered by|generated by|generated with|created with|made with|template by|carrier|haulier|ship from|shipped from|shipped by|a member of|a subsidiary of|assigned to|' +
      'c o|care of|project|end user|salesperson|sales rep|account manager|prepared by|your contact|' +
      'bank name|beneficiary bank|correspondent bank|intermediary bank|shipping company|provider|' +
      'payments processed by|payment processed by|processed by',
  },
};
