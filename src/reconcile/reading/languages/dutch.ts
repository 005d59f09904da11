import type { Language } from './language.js';

export const dutch: Language = {
  number: 'nr|nummer',
  of: 'van',
  titles: {
    invoice: 'factuur|verkoopfactuur|btw factuur|nota|declaratie|uw factuur|verzamelfactuur|maandfactuur|fact|faktuur',
    receipt: 'kwitantie|betaalbewijs',
    'credit-note': 'creditnota|creditfactuur|kredietnota',
    part: 'deelfactuur|termijnfactuur|eindfactuur',
    correction: 'correctiefactuur|herziene factuur',
    deposit: 'voorschotfactuur|voorschotnota|aanbetalingsfactuur',
    order: 'orderbevestiging|opdrachtbevestiging|bestelbon',
    quotation: 'prijsopgave|offerte',
    'delivery-note': 'pakbon|leveringsbon|afleverbon',
    reminder: 'herinnering|betalingsherinnering|aanmaning',
    statement: 'rekeningoverzicht',
    'pro-forma': 'pro forma factuur|conceptfactuur',
    'self-billed': 'factuur uitgereikt door afnemer',
    test: 'testfactuur',
  },
  fields: {
    documentNumber: 'document #|volg #',
    precedingInvoice: 'oorspronkelijke factuur|betreft factuur|op factuur|originele factuur',
    issueDate:
      'factuurdatum|datum factuur|notadatum|documentdatum|datum van factuur|fact datum|faktuurdatum|' +
      'datum van uitgifte|uitgiftedatum|declaratiedatum|creditnotadatum|datum nota',
    date: 'datum',
    dated: 'van|dd',
    dueDate:
      'vervaldatum|vervaldag|te betalen voor|betalen voor|uiterste betaaldatum|vervalt op|betaal voor|' +
      'uiterste betalingsdatum|te voldoen voor|verloopdatum|betaalbaar voor|betalen vóór',
    order:
      'inkooporder|inkooporder #|uw order|uw order #|uw bestelling|uw bestel #|inkoop #|uw inkooporder|' +
      'uw inkooporder #|uw opdracht #|uw opdracht|bestelbon #|uw bestelbon|klantorder|klantorder #|bestelbon',
    someOrder: 'bestelling|bestelling #|bestellings #|bestel #',
    sellerOrder: 'ons order #|onze referentie|verkooporder|ons kenmerk',
    buyerReference: 'uw referentie|uw kenmerk|uw ref',
    customerNumber: 'klant #|debiteur #|debiteuren #|relatie #|deb #|klanten #|lid #|klantcode|debiteurcode|cliënt #',
    supplier:
      'leverancier|verkoper|afzender|van|opdrachtnemer|verkocht door|bedrijfsgegevens|onze gegevens|' +
      'gegevens leverancier|leveranciersgegevens',
    buyer:
      'klant|aan|factuuradres|factuur aan|koper|debiteur|afnemer|factuur voor|opdrachtgever|klantgegevens|' +
      'gefactureerd aan|factureren aan|facturatieadres|ontvanger|geadresseerde|gegevens klant|uw gegevens|' +
      'huurder',
    landlord: 'verhuurder',
    shipTo: 'afleveradres|leveradres|verzendadres|bezorgadres|leveringsadres',
    name: 'naam|bedrijf|bedrijfsnaam',
    accountHolder: 'tnv|ten name van|rekeninghouder|begunstigde|op naam van|ontvanger',
    taxId: 'btw|btw #|btw id|btw identificatie #|ondernemings #|ons btw #|btw id #|ob #',
    buyerTaxId: 'uw btw #|btw # klant|uw btw',
    contact: 'telefoon|kvk|kvk #|kamer van koophandel|rpr|gsm|mobiel',
    currency: 'valuta|munteenheid|bedragen in',
    paymentTerms: 'betalingstermijn|betaaltermijn|betalingsvoorwaarden|betaalwijze|betaalmethode|betalingsconditie',
    paymentReference: 'betalingskenmerk|mededeling|gestructureerde mededeling',
    other:
      'algemene voorwaarden|verkoopsvoorwaarden|algemene verkoopsvoorwaarden|' +
      'leverdatum|leveringsdatum|orderdatum|besteldatum|afleverdatum|periode|pagina|postbus|rekening #|betreft|tav|' +
      'adres|bedankt|verzenddatum|datum levering|ingangsdatum|einddatum|opmerkingen|opmerking|contactpersoon|' +
      'betaalgegevens|bankgegevens|factuurgegevens|met vriendelijke groet',
    possibleOrder: 'uw referentie|uw kenmerk|uw ref|klantreferentie|referentie klant|opdracht #|referentie',
    paymentDate: 'betaaldatum',
  },
  columns: {
    position: 'regel',
    item: 'artikelcode|productcode',
    buyerItem: 'uw artikel #',
    order: 'uw order',
    description:
      'omschrijving|beschrijving|dienst|werkzaamheden|artikelomschrijving|productomschrijving|producten|diensten|' +
      'specificatie|productnaam|activiteit',
    quantity: 'aantal|hoeveelheid|uren|stuks|aant|uur|dagen|geleverd|kwantiteit',
    unit: 'eenheid|eenh',
    unitPrice:
      'stukprijs|stuksprijs|prijs per stuk|eenheidsprijs|tarief|uurtarief|prijs per eenheid|per stuk|prijs stuk|' +
      'prijs p st|prijs per uur|prijs eenheid|eenh prijs|bedrag per stuk|p st|verkoopprijs',
    price: 'prijs',
    per: 'per',
    discount: 'korting',
    tax: 'btw|btw tarief|belasting',
    amount: 'bedrag|totaal|subtotaal|totaalprijs|totaalbedrag|regeltotaal|nettobedrag|regelbedrag',
    basis: 'exclusief|inclusief|zonder|met',
    other: 'periode',
  },
  sums: {
    total: 'totaal|bedrag|totaalbedrag|factuurbedrag|totaalprijs|totale',
    subtotal: 'subtotaal|na korting',
    net: 'grondslag|maatstaf|nettobedrag|belastbaar|maatstaf van heffing',
    gross: 'factuurtotaal|eindtotaal|bruto',
    excluding: 'exclusief|zonder',
    including: 'inclusief|waarvan|met',
    tax: 'btw|belasting|omzetbelasting|btw bedrag',
    due: 'te betalen|te voldoen|openstaand|verschuldigd|resterend|restant|door u te betalen',
    paid: 'betaald|voldaan|aanbetaling|voorschot|ontvangen|vooruitbetaald|betaling',
    discount: 'korting',
    charge:
      'verzendkosten|verzending|vracht|vrachtkosten|bezorgkosten|toeslag|administratiekosten|transportkosten|' +
      'bezorging|verpakking|orderkosten|betaalkosten|transactiekosten|reiskosten',
    rounding: 'afronding',
    earlier: 'vorig saldo',
    carried: 'transporteren',
    aside: 'betalingskorting|binnen|kredietbeperking',
    filler: 'over|van|reeds|nog|hoog|laag|factuur|het|een|tarief|door|uw',
    withheld: 'inhouding|bedrijfsvoorheffing',
  },
  remarks: {
    paid: 'reeds betaald|reeds voldaan|is betaald|is voldaan|betaald via|betaald met|al betaald',
    paidStamp: 'betaald|voldaan',
    directDebit: 'afgeschreven|geïncasseerd|wij incasseren',
    debitMethod: 'incasso|automatische incasso|domiciliëring',
    debitedAccount: 'van uw rekening|van uw bankrekening|van rekening|uw iban|van uw rekeningnummer',
    unless: 'moet|dient|totdat|niet|geen|indien|als|tenzij',
    payments: 'betalingen',
    copy: 'kopiefactuur|duplicaat',
    void: 'geannuleerd|vervallen',
    continued: 'vervolg op volgende pagina',
    notAnInvoice: 'dit is geen factuur',
  },
  names: {
    legalForm: 'bv|nv|vof|bvba|cv|vzw',
    street: 'straat|laan|plein|postbus|gracht|weg|kade|singel|dijk|dreef|steenweg',
    salutation: 'dhr|mevr|de heer|mevrouw|tav',
    bank: 'rabobank|abn amro',
    thirdParty: 'gemaakt met|vervoerder|contactpersoon|behandeld door|verkoper',
  },
};
