import type { Language } from './language.js';

export const italian: Language = {
  number: 'numero|nr',
  of: 'di|della',
  titles: {
    invoice:
      'fattura|fattura di vendita|fattura immediata|fattura differita|fattura accompagnatoria|fattura elettronica|' +
      'parcella|fatt|fattura ordinaria|fattura commerciale|fattura semplificata|fattura di cortesia|' +
      'fattura cliente|ft|fattura fiscale|' +
      'fattura immediata di vendita|fattura differita di vendita|fattura accompagnatoria di vendita|' +
      'fattura accomp|fattura diff|fattura imm|fattura riepilogativa',
    receipt: 'ricevuta|ricevuta fiscale',
    'credit-note': 'nota di credito|nota credito|nota di accredito',
    part: 'fattura a saldo',
    correction: 'fattura rettificativa|nota di variazione',
    deposit: "fattura di acconto|fattura d'acconto",
    order: "conferma d'ordine|conferma ordine|ordine di acquisto",
    quotation: 'preventivo|offerta',
    'delivery-note': 'documento di trasporto|ddt|bolla di consegna',
    reminder: 'sollecito|sollecito di pagamento',
    statement: 'estratto conto',
    'pro-forma': 'fattura pro forma|avviso di parcella|bozza',
    'self-billed': 'autofattura',
    test: 'fattura di prova',
  },
  fields: {
    documentNumber: 'documento #|# doc|# documento|# del documento',
    precedingInvoice: 'rif fattura|riferimento fattura|a storno fattura|storno fattura #',
    issueDate:
      'emessa il|data fattura|data della fattura|data documento|data di emissione|data emissione|data doc|' +
      'data del documento|data di fatturazione|data fatt|emesso il|data della nota',
    date: 'data',
    dated: 'del|lì',
    dueDate:
      'scadenza|data scadenza|data di scadenza|scadenze|da pagare entro|scad|entro il|scadenza pagamento|' +
      'scadenza il|data scad|pagare entro|scade il',
    order:
      "vostro ordine|vostro ordine #|vs ordine|vs ordine #|ordine di acquisto|ordine d'acquisto|ordine cliente|" +
      'rif vs ordine|vs ord|vs ord #|ordine acquisto|# ordine cliente|oda|oda #|# ordine di acquisto|' +
      "vostro # d'ordine|ordine di acquisto #|ordine d acquisto #|vs ordine di acquisto|vs rif ordine",
    someOrder: "ordine|ordine #|# ordine|# d'ordine|# dell'ordine|rif ordine|riferimento ordine",
    sellerOrder: 'nostro ordine|ns ordine|ns rif',
    buyerReference: 'vostro riferimento|vs rif|vs riferimento',
    customerNumber: 'codice cliente|cod cliente|# cliente|id cliente',
    supplier:
      'fornitore|mittente|cedente|cedente prestatore|venditore|emittente|da|dati fornitore|dati del fornitore|' +
      'prestatore|emessa da|venduto da|dati azienda|negozio',
    buyer:
      'cessionario|committente|cessionario committente|spett le|spettabile|intestatario|fatturare a|fatturato a|' +
      'acquirente|indirizzo di fatturazione|dati cliente|dati del cliente|intestazione|spett|dati di fatturazione|' +
      'destinatario fattura|indirizzo di pagamento|intestatario fattura|conduttore',
    landlord: 'locatore',
    shipTo: 'destinazione|destinazione merce|indirizzo di spedizione|luogo di consegna',
    name: 'denominazione|ragione sociale|nome',
    accountHolder: 'intestato a|intestatario conto|intestatario del conto',
    taxId:
      'partita iva|p iva|pi|part iva|codice fiscale|cf|cod fisc|identificativo fiscale ai fini iva|piva|p iva cf|' +
      'cf p iva|cf e p iva|p iva e cf|c fisc|cod fiscale',
    buyerTaxId: 'p iva cliente|partita iva cliente',
    contact: 'telefono|cell|pec|rea|sede legale|cap soc|registro imprese|reg imp|sede operativa|sito',
    currency: 'importi in',
    paymentTerms: 'pagamento|modalità di pagamento|condizioni di pagamento|termini di pagamento',
    paymentReference: 'causale',
    other:
      'condizioni generali|condizioni generali di vendita|' +
      'data consegna|data di consegna|data ordine|pag|indirizzo|oggetto|grazie|codice destinatario|data ddt|' +
      "data spedizione|data trasporto|data ritiro|coordinate bancarie|banca d'appoggio|tipo documento|" +
      'tipologia documento|firma|annotazioni|riepilogo iva|peso|colli|porto',
    possibleOrder: 'vostro riferimento|vs rif|vs riferimento|rif cliente|riferimento cliente|commessa|riferimento',
    paymentDate: 'data pagamento|data di pagamento',
  },
  columns: {
    position: 'riga',
    item: 'codice|cod|codice articolo|cod articolo|cod art',
    buyerItem: 'vs codice',
    order: 'ordine',
    description:
      'descrizione|articolo|prodotto|servizio|prestazione|prodotti|servizi|voce|dettaglio|dettagli|oggetto|attività',
    quantity: 'quantità|qtà|ore|quant|giorni|pezzi|pz',
    unit: 'unità',
    unitPrice:
      'prezzo unitario|prezzo unit|costo unitario|importo unitario|pr unit|prezzo un|prezzo cad|importo unit|' +
      'valore unitario|tariffa|p unitario',
    price: 'prezzo|costo',
    per: 'per',
    discount: 'sconto|sc|sconti',
    tax: 'aliquota|imposta|aliquota iva',
    amount: 'importo|totale|imponibile|subtotale|valore|ammontare|netto riga|tot|tot lordo|tot netto|lordo|impon',
    basis: 'senza|escl|esclusa|inclusa',
    other: 'data',
  },
  sums: {
    total: 'totale|importo|ammontare|totali',
    subtotal:
      'subtotale|totale merce|totale parziale|totale merci|netto merce|totale prodotti|totale righe|' +
      'totale competenze',
    net: 'imponibile|imponibili|base imponibile',
    gross:
      'tot fattura|tot documento|totale fattura|totale documento|lordo|totale complessivo|totale generale|' +
      'totale ivato|totale parcella|importo fattura|totale della fattura',
    excluding: 'senza|esclusa|escluso|escl',
    including: 'inclusa|incluso|compresa|di cui',
    tax: 'imposta|imposte',
    due: 'da pagare|a pagare|netto a pagare|dovuto|saldo|residuo|da versare|da saldare|da corrispondere',
    paid: 'pagato|acconto|acconti|versato',
    discount: 'sc|sconto|sconti|abbuono',
    charge:
      'spedizione|spese|trasporto|imballo|bollo|imposta di bollo|contributo|cassa|rivalsa|spese di spedizione|' +
      'spese incasso|marca da bollo|bolli|imballaggio|contributo integrativo|cassa previdenza|rivalsa inps',
    rounding: 'arrotondamento',
    earlier: 'saldo precedente',
    carried: 'riporto|a riportare',
    aside: 'capitale|colli',
    filler: 'di|su|già|aliquota|della|sul|inps|delle',
    withheld:
      "ritenuta|ritenute|ritenuta d'acconto|ritenuta acconto|rit acconto|scissione dei pagamenti|split payment|" +
      'rit acc|enasarco',
  },
  remarks: {
    paid: 'fattura pagata|già pagata|già saldata|pagato con|pagata il',
    paidStamp: 'pagato|pagata|saldata|quietanzata',
    directDebit: 'sarà addebitato|verrà addebitato|addebiteremo',
    debitMethod: 'addebito diretto|rid|sdd|addebito sepa',
    debitedAccount: 'sul vostro conto|sul suo conto|conto di addebito|vostro iban',
    unless: 'deve|fino|non|se|qualora',
    payments: 'pagamenti|incassi',
    copy: 'duplicato',
    void: 'annullata|annullato',
    continued: 'segue',
    notAnInvoice: 'non costituisce fattura|non è una fattura',
  },
  names: {
    legalForm: 'spa|srls|sapa|scarl|soc coop',
    street: 'via|viale|piazza|corso|strada|largo|vicolo|piazzale|località|contrada|p zza|c so|v le',
    salutation: 'sig|sig ra|egr|gentile|dott',
    bank: 'banca|unicredit|intesa',
    thirdParty: 'creato con|generato da|vettore|trasportatore|agente|referente|venditore',
  },
};
