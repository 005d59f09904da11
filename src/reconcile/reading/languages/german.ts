import type { Language } from './language.js';

export const german: Language = {
  number: 'nr|nummer|nummern',
  of: 'der',
  titles: {
    invoice:
      'rechnung|rechnungs|handelsrechnung|honorarrechnung|ausgangsrechnung|kundenrechnung|verkaufsrechnung|' +
      'sammelrechnung|honorarnote|rg|rechn|abrechnung|ihre rechnung|mietrechnung|rechnung lieferschein|' +
      'lieferschein rechnung|dauerrechnung|monatsrechnung|jahresrechnung|kostenrechnung|kostennote|' +
      'gebührenrechnung|einzelrechnung|barrechnung|warenrechnung|reparaturrechnung|servicerechnung|' +
      'leistungsrechnung|beitragsrechnung|kleinbetragsrechnung|qr rechnung|e rechnung|rech|rng|rechng|' +
      'mobilfunkrechnung|hotelrechnung|liquidation',
    receipt: 'quittung|kassenbon|zahlungsbeleg|kaufbeleg',
    'credit-note': 'gutschrift|gutschrifts|stornorechnung|storno|kaufmännische gutschrift|warengutschrift',
    part: 'teilrechnung|abschlagsrechnung|schlussrechnung',
    correction: 'rechnungskorrektur|korrekturrechnung|korrigierte rechnung|berichtigte rechnung',
    deposit: 'anzahlungsrechnung|vorauszahlungsrechnung|vorausrechnung|anzahlungsanforderung',
    order: 'auftragsbestätigung|bestellbestätigung|bestellung',
    quotation: 'angebot|angebots|kostenvoranschlag|offerte',
    'delivery-note': 'lieferschein|packliste|lieferavis',
    reminder: 'mahnung|zahlungserinnerung|letzte mahnung|erste mahnung|zweite mahnung',
    statement: 'kontoauszug|zahlungsavis|saldenbestätigung',
    'pro-forma': 'proforma rechnung|rechnungsentwurf|entwurf',
    'self-billed': 'gutschriftsverfahren|gutschriftsanzeige|selbst ausgestellte rechnung',
    test: 'testrechnung',
  },
  fields: {
    documentNumber: 'beleg #|dokument #|dokumenten #|re #|r #|faktura #|belegs #',
    precedingInvoice:
      'zu rechnung|zu rechnung #|zur rechnung|zur rechnung #|ursprungsbeleg #|ursprungsrechnung|originalrechnung|' +
      'ursprüngliche rechnung|ersetzt rechnung|ersetzt rechnung #|bezug rechnung|für rechnung #',
    issueDate:
      'stornodatum|' +
      'rechnungsdatum|belegdatum|ausstellungsdatum|datum der rechnung|gutschriftsdatum|gutschriftdatum|' +
      'ausgestellt am|rechn datum|rg datum|rechnungs und lieferdatum|rechnungs und leistungsdatum|' +
      'rechnungs lieferdatum|re datum|r datum|rech datum|fakturadatum|dokumentdatum|dokumentendatum|' +
      'rechnungs leistungsdatum|datum rechnung|rechnungstag|rechnungsstellung|beleg datum|abrechnungsdatum|' +
      'ausgestellt',
    date: 'datum|erstellt am|erstellungsdatum|druckdatum|ort datum|ort und datum',
    dated: 'vom|den',
    dueDate:
      'fällig|fällig am|fällig bis|fälligkeit|fälligkeitsdatum|zahlbar bis|zahlbar bis zum|zahlungsziel|netto bis|' +
      'zahlungstermin|zahlungsfrist|zu zahlen bis|fällig zum|zahlbar am|fälligkeitstermin|valutadatum|' +
      'zahlbar ohne abzug bis|ohne abzug bis|zahlbar netto bis',
    order:
      'ihre bestellung|ihre bestellung #|ihre bestell #|ihr auftrag|ihr auftrag #|ihre auftrags #|kundenbestell #|' +
      'kundenbestellung|bestell #|bestellreferenz|best #|ihre best #|kundenauftrag|kundenauftrags #|' +
      'ihre bestellreferenz|bestellnummer des kunden|kunden bestell #|ihre einkaufs #|einkaufsbestellung|' +
      'ihre order|externe bestell #|bestellung des käufers|ihre auftragsreferenz',
    someOrder: 'bestellung|bestellung #|bestellungen',
    sellerOrder: 'auftrag|auftrag #|auftrags #|unser auftrag|unsere auftrags #|unsere bestellung',
    buyerReference: 'ihr zeichen|ihre referenz|kundenreferenz|leitweg id|käuferreferenz',
    customerNumber:
      'kunden #|kd #|debitor|debitoren #|ihre kunden #|kundenkonto|kunde #|mitglieds #|mandanten #|kundenkonto #|' +
      'knd #|buchungskonto',
    supplier:
      'verkäufer|lieferant|rechnungssteller|rechnungsersteller|aussteller|absender|auftragnehmer|' +
      'leistungserbringer|von|dienstleister|leistender|verkauft von|verkauf durch|rechnung von|rechnungsaussteller|' +
      'zahlbar an|anbieter|kreditor|informationen zum verkäufer|angaben zum verkäufer',
    buyer:
      'käufer|kunde|rechnungsempfänger|empfänger|leistungsempfänger|käufer leistungsempfänger|rechnungsadresse|' +
      'rechnungsanschrift|auftraggeber|an|rechnung an|zahlbar durch|besteller|kundenadresse|kundenanschrift|' +
      'kundendaten|rechnung für|zahlungspflichtiger|mandant|informationen zum käufer|angaben zum käufer|' +
      'mieter',
    landlord: 'vermieter',
    shipTo: 'lieferadresse|lieferanschrift|warenempfänger|abweichender warenempfänger|lieferung an|versandadresse',
    name: 'firma|firmenname',
    accountHolder:
      'kontoinhaber|kontoinhaberin|inhaber|zahlungsempfänger|abweichender zahlungsempfänger|begünstigter|' +
      'konto zahlbar an|zugunsten|zugunsten von|kontoname|kto inhaber|kto inh|empfängername|' +
      'empfänger|zu zahlen an',
    taxId:
      'ust id|ust id #|ust ident #|ust #|uid|uid #|umsatzsteuer id|umsatzsteuer id #|' +
      'umsatzsteuer identifikations #|steuer #|st #|mwst #|unsere ust id #|umsatzsteuer ident #|' +
      'ust identifikations #|steuer id|steuer id #|mwst id|unsere steuer #|unsere ust id|umsatzsteuer #',
    buyerTaxId:
      'ihre ust id|ihre ust id #|ihre ust ident #|ihre uid|ihre uid #|kunden ust id|kunden ust id #|ust id kunde|' +
      'ihre steuer #',
    contact:
      'telefon|telefax|mobil|internet|geschäftsführer|geschäftsführung|amtsgericht|hrb|hra|handelsregister|' +
      'bankverbindung|blz|fon|handy|registergericht|gerichtsstand|sitz|sitz der gesellschaft|finanzamt|vorstand|' +
      'aufsichtsrat|firmenbuch|firmenbuchgericht|webseite|homepage',
    currency: 'währung|rechnungswährung|beträge in|alle beträge in|preise in|alle preise in|belegwährung',
    paymentTerms: 'zahlungsbedingungen|zahlungsbedingung|zahlungsart|zahlungsweise|zahlungskonditionen|zahlart',
    paymentReference: 'verwendungszweck|zahlungsreferenz',
    other:
      'allgemeine geschäftsbedingungen|ursprüngliches rechnungsdatum|' +
      'lieferdatum|leistungsdatum|liefer und leistungsdatum|bestelldatum|auftragsdatum|lieferscheindatum|' +
      'leistungszeitraum|zeitraum|seite|postfach|vertrags #|projekt #|konto #|artikel #|art #|lief #|lieferanten #|' +
      'globale #|gln|anschrift|adresse|ansprechpartner|bearbeiter|betreff|hinweis|bemerkung|bemerkungen|abteilung|' +
      'rechnungsbetrag|vielen dank|sehr geehrte|versanddatum|liefertermin|liefertag|leistungstag|' +
      'leistungszeitpunkt|lieferzeitraum|abrechnungszeitraum|kaufdatum|anreise|abreise|geburtsdatum|' +
      'ihre nachricht vom|ihr schreiben vom|unser zeichen|versandart|sachbearbeiter|kontakt|ihr ansprechpartner|' +
      'mit freundlichen grüßen|freundliche grüsse|zahlteil|empfangsschein|annahmestelle|rechnungsdetails|' +
      'rechnungsdaten|rechnungspositionen|zahlungsinformationen|bankdaten',
    possibleOrder:
      'ihr zeichen|ihre zeichen|ihre referenz|ihre referenz #|ihre ref|kundenreferenz|auftrag|auftrag #|auftrags #|' +
      'bestellzeichen|externe beleg #|abruf #|auftragsreferenz|referenz',
    paymentDate: 'zahlungsdatum|bezahlt am',
  },
  columns: {
    position: 'pos #|lfd #',
    item: 'artikel #|art #|produkt #|material #|bestell #|artnr|sach #|teile #|artikelcode|nummer|ziffer',
    buyerItem: 'ihre art #|ihre artikel #|kundenartikel #|ihre material #',
    order: 'bestellung|ihre bestellung',
    description:
      'beschreibung|bezeichnung|artikel|artikelbezeichnung|artikelbeschreibung|leistung|leistungen|' +
      'leistungsbeschreibung|produkt|text|tätigkeit|gegenstand|dienstleistung|posten|benennung|produktname|' +
      'produktbezeichnung|produktbeschreibung|artikelname|artikeltext|warenbezeichnung|ware|leistungsart|' +
      'positionstext|tätigkeiten|produkte|dienstleistungen|arbeit|aufgabe',
    quantity:
      'menge|anzahl|anz|stück|stk|stunden|std|tage|liefermenge|stck|stückzahl|mge|aufwand|verbrauch|nächte|monate|' +
      'einheiten|geliefert',
    unit: 'einheit|einh|me|mengeneinheit|meng einheit|eh|ve',
    unitPrice:
      'einzelpreis|stückpreis|e preis|ep|preis einheit|preis je einheit|preis pro einheit|stundensatz|satz|' +
      'tagessatz|einzel|einzelbetrag|preis stück|einheitspreis|ansatz|einzelpr|e pr|preis pro stück|preis je stück|' +
      'preis stk|stk preis|preis me|preis eh|preis std|preis pro stunde|stundenlohn|nettoeinzelpreis|einzelkosten|' +
      'listenpreis|vk preis|einh preis|grundpreis|pro stück',
    price: 'preis|nettopreis|bruttopreis|kosten|pauschale',
    per: 'pe|preiseinheit|je|pro',
    discount: 'rabatt|nachlass|rab',
    tax: 'ust|mwst|steuer|steuersatz|umsatzsteuer|mehrwertsteuer|ust satz|mwst satz|steuerbetrag',
    amount:
      'betrag|gesamt|gesamtpreis|gesamtbetrag|summe|netto|brutto|nettobetrag|bruttobetrag|entgelt|wert|g preis|gp|' +
      'positionsbetrag|nettowert|gesamtsumme|zwischensumme|ges preis|gesamtpr|gesamtwert|gesamtkosten|zeilensumme|' +
      'positionspreis|positionswert|positionssumme|nettosumme|bruttosumme|gesamtnetto|endpreis|zeilenbetrag|' +
      'honorar|warenwert|belastung|soll',
    basis: 'ohne|inkl|exkl|zzgl|mit',
    other: 'datum|zeitraum|gewicht|zeitpunkt|lieferdatum|leistungsdatum|bestellt|zahlung|haben',
  },
  sums: {
    total:
      'summe|gesamt|betrag|gesamtbetrag|gesamtsumme|gesamtpreis|rechnungssumme|rechnungsbetrag|rechnungstotal|' +
      'gutschriftsbetrag|gutschriftbetrag|insgesamt|rechnungswert|gesamtkosten|gesamtwert|totalbetrag|endpreis|' +
      'gesamtrechnungsbetrag|auftragswert',
    subtotal:
      'zwischensumme|positionssumme|warenwert|zwischentotal|summe positionen|summe der positionen|nach rabatt|' +
      'zwischenbetrag|teilsumme|warensumme|positionen|artikelsumme',
    net:
      'netto|nettobetrag|nettosumme|nettowert|nettopreis|gesamtnetto|nettogesamtbetrag|basisbetrag|' +
      'steuerbasisbetrag|bemessungsgrundlage|nettowarenwert|nettoentgelt|nettorechnungsbetrag|nettogesamt|' +
      'nettogesamtsumme|nettototal|steuerpflichtig|steuerpflichtiger|steuerbasis|nettozwischensumme',
    gross:
      'brutto|bruttobetrag|bruttosumme|bruttopreis|endbetrag|endsumme|gesamtbrutto|rechnungsendbetrag|' +
      'bruttogesamtbetrag|bruttorechnungsbetrag|bruttogesamt|bruttogesamtsumme|bruttowert|gesamttotal|endtotal',
    excluding: 'ohne|exkl|vor',
    including:
      'inkl|inklusive|mit|enthalten|enthaltene|enthält|enth|davon|darin|einschl|einschließlich|enthaltener|' +
      'beinhaltet',
    tax:
      'ust|mwst|umsatzsteuer|mehrwertsteuer|steuer|steuern|steuerbetrag|umsatzsteuerbetrag|mehrwertsteuerbetrag|' +
      'gesamtsteuer|mwst betrag|ust betrag|steuersumme',
    due:
      'zahlbetrag|zu zahlen|zu zahlender|offener|offen|fälliger|restbetrag|zahlungsbetrag|restzahlung|' +
      'überweisungsbetrag|zu bezahlen|zu überweisen|zu überweisender|restforderung|zahlsumme|verbleibender|' +
      'fällig',
    paid: 'bezahlt|gezahlt|anzahlung|anzahlungen|erhalten|erhaltene|vorauszahlung|zahlung|zahlungen|abschlagszahlung',
    discount:
      'rabatt|nachlass|sondernachlass|abschlag|abschläge|gutschein|rechnungsrabatt|sonderrabatt|mengenrabatt|' +
      'kundenrabatt|treuerabatt|gesamtrabatt',
    charge:
      'versand|versandkosten|fracht|frachtkosten|porto|verpackung|zuschlag|zuschläge|lieferkosten|transportkosten|' +
      'versandpauschale|verpackungskosten|mindermengenzuschlag|lieferung|liefergebühr|versandgebühr|' +
      'bearbeitungsgebühr|gebühr|gebühren|nebenkosten|spesen|nachnahme|versicherung|portokosten|maut',
    rounding: 'rundung|rundungsbetrag|rundungsdifferenz',
    earlier: 'saldovortrag|alter saldo|vorheriger saldo|offene posten',
    carried: 'übertrag|seitensumme|vortrag',
    aside:
      'skonto|gewicht|gesamtgewicht|stammkapital|innerhalb|mahngebühr|umrechnungskurs|lohnanteil|arbeitskosten|' +
      'lohnkosten|arbeitslohn',
    filler:
      'zzgl|zuzüglich|abzgl|abzüglich|der|von|auf|aus|noch|bereits|gesetzl|gesetzliche|und|satz|rechnung|den|des|' +
      'dem|für|ihr|ges|gesetzlicher|gesetzlichen|aller|alle|beträgt|sind|ist',
    withheld: 'quellensteuer|bauabzugsteuer|einbehalt|sicherheitseinbehalt',
  },
  remarks: {
    paid:
      'bereits bezahlt|dankend erhalten|bereits beglichen|wurde bezahlt|bezahlt per|bezahlt mit|bezahlt am|' +
      'bitte nicht überweisen|bar erhalten|bar bezahlt',
    paidStamp: 'bezahlt|beglichen|status bezahlt',
    directDebit: 'abgebucht|eingezogen|wir buchen|buchen wir|wir ziehen|ziehen wir',
    debitMethod: 'lastschrift|sepa lastschrift|bankeinzug|abbuchung|sepa basislastschrift',
    debitedAccount: 'von ihrem konto|von ihrem bankkonto|ihre iban|vom konto|von folgendem konto|von dem konto',
    unless: 'muss|sobald|kann|können|nicht|kein|keine|falls|wenn|sofern|sollten|sollte',
    payments: 'zahlungen|zahlungseingänge',
    copy: 'kopie|duplikat|rechnungskopie|zweitschrift|abschrift',
    void: 'storniert|ungültig',
    continued: 'fortsetzung|fortsetzung folgt|fortsetzung auf seite',
    notAnInvoice: 'dies ist keine rechnung|keine rechnung',
  },
  names: {
    legalForm: 'gmbh|mbh|ag|kg|ug|ohg|gbr|se|ek|ev|eg|kgaa|haftungsbeschränkt|partg|gesmbh|ggmbh|og|partgmbb|ekfm',
    street: 'strasse|str|weg|platz|allee|gasse|postfach|damm|ufer|chaussee',
    salutation: 'herr|herrn|frau|z hd|zu händen|familie',
    bank:
      'sparkasse|volksbank|commerzbank|postbank|raiffeisenbank|hausbank|kreissparkasse|landesbank|' +
      'ubs|postfinance|credit suisse|raiffeisen|kantonalbank',
    thirdParty:
      'erstellt mit|spediteur|spedition|frachtführer|abgetreten an|ansprechpartner|ansprechpartnerin|ihr ansprechpartner|bearbeiter|sachbearbeiter|' +
      'verkäufer|verkäuferin',
  },
};
