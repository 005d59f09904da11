import type { Language } from './language.js';

export const french: Language = {
  number: 'n|numéro|réf|référence|num',
  of: 'de|de la|d|du',
  titles: {
    invoice:
      "facture|facture de vente|facture client|note d'honoraires|votre facture|facture commerciale|" +
      'facture originale|facture de prestation|facture de services|fact|note de frais et honoraires|' +
      'facture mensuelle|facture simplifiée',
    receipt: 'reçu|facture acquittée',
    'credit-note': "avoir|facture d'avoir|note de crédit|avoir client",
    part: 'facture de solde|facture de situation|facture partielle',
    correction: 'facture rectificative|facture corrective',
    deposit: "facture d'acompte|demande d'acompte",
    order: 'confirmation de commande|bon de commande|accusé de réception de commande',
    quotation: 'devis|offre de prix|proposition commerciale',
    'delivery-note': 'bon de livraison|bordereau de livraison|bl',
    reminder: 'relance|rappel|rappel de paiement|lettre de relance|mise en demeure',
    statement: 'relevé de compte|relevé|relevé de factures',
    'pro-forma': 'facture pro forma|brouillon',
    'self-billed': 'autofacturation',
    test: 'facture de test',
  },
  fields: {
    documentNumber: '# de document|# de pièce|# pièce',
    precedingInvoice:
      "facture liée|facture d'origine|sur facture|sur facture #|annule et remplace la facture|" +
      'annule et remplace la facture #|facture initiale',
    issueDate:
      "date de facture|date de la facture|date facture|date de facturation|date d'émission|date facturation|" +
      "émise le|émis le|date de l'avoir|facturé le|date émission|date d'établissement|établie le|établi le|" +
      "éditée le|édité le|facturée le|date d'avoir|date de la note|date de pièce|date pièce",
    date: "date|fait le|date d'édition|date de création|date du document|créée le|créé le|date de l'édition",
    dated: 'du|le|en date du',
    dueDate:
      "échéance|date d'échéance|date échéance|date limite de paiement|date limite de règlement|à payer avant le|" +
      'à régler avant le|payable avant le|date de règlement|échéance le|échéance de paiement|date limite|' +
      "à payer le|à régler le|à payer avant|à régler avant|date d'exigibilité|payable le|payable jusqu'au|" +
      "règlement avant le|date d'échéance du paiement",
    order:
      'bon de commande|bon de commande #|# de bon de commande|votre commande|votre commande #|commande client|' +
      'votre cde|v commande|# commande client|# bc|votre bon de commande|votre # de commande|# de commande client|' +
      "commande d'achat|ordre d'achat|# bon de commande|votre bc|# d'engagement|# engagement|" +
      'v réf commande|v cde|votre réf commande',
    someOrder: 'commande|commande #|# de commande|# commande|commandes|cde|cde #|# cde|# de la commande',
    sellerOrder: 'notre commande|notre référence|nos réf',
    buyerReference: 'votre référence|vos références|vos réf|votre réf|référence client|réf client',
    customerNumber:
      '# client|# de client|code client|client #|# de compte client|compte client|identifiant client|# abonné|' +
      "# d'abonné|votre # client|votre # de client",
    supplier:
      'émetteur|vendeur|fournisseur|prestataire|de|émis par|expéditeur|émettrice|facturé par|vendu par|émise par|' +
      'de la part de|informations du prestataire|informations du vendeur|informations fournisseur',
    buyer:
      'destinataire|acheteur|facturé à|facturer à|adressé à|adresse de facturation|à|doit|facture à|facturée à|' +
      'client facturé|adresse facturation|adresse du client|nom du client|informations client|coordonnées client|' +
      'coordonnées du client|pour|vendu à|payable par|informations du client|facturation|locataire',
    landlord: 'bailleur',
    shipTo: 'adresse de livraison|livré à|livrer à|adresse livraison|expédié à|lieu de livraison|livraison',
    name: 'nom|société|raison sociale',
    accountHolder:
      "titulaire|titulaire du compte|bénéficiaire|à l'ordre de|payable à|compte payable à|nom du titulaire|" +
      'propriétaire du compte|nom du propriétaire du compte',
    taxId:
      'tva|# tva|# de tva|tva #|tva intracommunautaire|tva intracom|tva intra|# tva intracommunautaire|' +
      "# de tva intracommunautaire|# tva intra|# d'enregistrement tva|siret|siren|# siret|# siren|" +
      "# d'identification siren|identifiant tva|id tva|# d'identification tva|# d'entreprise|tva intracomm|" +
      '# tva intracom|# intracommunautaire|# tps|# tvq',
    buyerTaxId: '# tva client|tva client|votre # de tva|votre # tva|siret client',
    contact:
      'tél|téléphone|portable|courriel|site|rcs|ape|naf|siège social|rib|télécopie|mél|site web|site internet|' +
      'code ape|code naf',
    currency: 'devise|monnaie|montants exprimés en|montants en|prix en|prix exprimés en',
    paymentTerms:
      'conditions de paiement|conditions de règlement|mode de règlement|mode de paiement|règlement|' +
      'modalités de paiement',
    paymentReference: 'référence de paiement|communication',
    other:
      'conditions générales de vente|' +
      'date de livraison|date de commande|date de vente|date de prestation|date de la vente|période|# de dossier|' +
      "# de contrat|# de compte|# de ligne|réf marché|objet|banque|merci|contact commercial|date d'expédition|" +
      "date d'exécution|date de la commande|date de la prestation|date de début|date de fin|livré le|commandé le|" +
      'coordonnées bancaires|informations de paiement|détails|mentions légales|conditions générales|remarques|' +
      'commentaires|signature|informations',
    possibleOrder:
      'votre référence|vos références|vos réf|votre réf|v réf|bc|référence client|réf client|référence|réf',
    paymentDate: 'date de paiement|date du paiement',
  },
  columns: {
    position: 'ligne',
    item: 'code article|réf article|code produit',
    buyerItem: 'votre réf|réf client',
    order: 'commande',
    description:
      'désignation|libellé|produit|produits|prestation|prestations|intitulé|détail|articles|' +
      'libellé des prestations|nature|objet|tâche|dénomination|détails|désignations',
    quantity:
      "quantité|qté|qte|nombre|nb|heures|jours|quantités|qtés|nbre|nb jours|nb heures|nb d'heures|nombre de jours|" +
      "nombre d'heures",
    unit: 'unité|unités|unitaire|u',
    unitPrice:
      'prix unitaire|pu|prix unit|prix u|tarif|taux horaire|puht|coût unitaire|tjm|px unit|px unitaire|px u|' +
      "prix à l'unité|prix unité|puttc|pu net|taux journalier|tarif unitaire|tarif horaire|tarif journalier|" +
      'montant unitaire|prix de base',
    price: 'prix|coût',
    per: 'par',
    discount: 'remise|rem|réduction|rabais|réduc',
    tax: 'tva|taxe|taux tva|taux de tva|taux',
    amount: 'montant|sous total|somme|mt|mnt|honoraires',
    basis: 'ht|ttc|hors|htva|tvac',
    other: 'poids|période',
  },
  sums: {
    total: 'montant|montant total|somme|totaux|prix total',
    subtotal: 'sous total|après remise|total produits|total brut|total des articles|brut ht|total brut ht|montant brut',
    net: 'ht|htva|hors taxe|hors taxes|hors tva|base ht|net ht|net commercial|base imposable|base tva|assiette',
    gross:
      'ttc|tvac|toutes taxes comprises|total général|total de la facture|total facture|tva comprise|toutes taxes|' +
      'taxes incluses|taxes comprises',
    excluding: 'hors|sans|avant',
    including: 'dont|incluse|inclus|avec|compris|comprise|incluses',
    tax: 'tva|taxe|tps|tvq',
    due:
      'à payer|net à payer|à régler|solde|reste|restant|dû|prélevé|net à régler|à verser|reste dû|restant dû|' +
      'exigible|à votre charge',
    paid: 'payé|réglé|acompte|acomptes|versé|versés|règlement|paiement|règlements|payés|réglés|perçu|arrhes|encaissé',
    discount: 'rem|remise|remises|rabais|réduction|ristourne|réductions|bon de réduction',
    charge:
      'port|frais de port|livraison|frais|emballage|expédition|éco participation|frais de livraison|' +
      "frais d'expédition|frais de dossier|écotaxe|timbre|timbre fiscal|droit de timbre|majoration",
    rounding: 'arrondi',
    earlier: 'solde précédent|solde antérieur|ancien solde',
    carried: 'report|à reporter',
    aside: 'escompte|poids|indemnité|pénalité|pénalités|retard',
    filler: 'de|la|le|du|des|à|sur|en|déjà|taux|facture|globale|collectée|les|votre|pour|par|aux|du mois',
    withheld: 'retenue|retenue à la source|retenue de garantie|précompte',
  },
  remarks: {
    paid:
      'facture acquittée|facture payée|payée le|payé le|réglée le|déjà réglée|pour acquit|a été réglée|' +
      'payé par carte|ne pas payer',
    paidStamp: 'payé|payée|acquittée|réglée',
    directDebit: 'sera prélevé|sera prélevée|serez prélevé|montant prélevé|nous prélèverons',
    debitMethod: 'prélèvement|prélèvement sepa|prélèvement automatique|domiciliation',
    debitedAccount: 'sur votre compte|sur votre compte bancaire|votre iban|compte débité|prélevé sur le compte',
    unless: 'doit|être|peut|si|pas|sauf|aucun',
    payments: 'paiements|règlements|versements',
    copy: 'duplicata|copie',
    void: 'annulée|annulé',
    continued: 'suite page suivante|à suivre',
    notAnInvoice: "ceci n'est pas une facture",
  },
  names: {
    legalForm:
      'sarl|sas|sasu|sa|eurl|snc|sci|scop|sprl|srl|eirl|ei|selarl|sàrl|scs|gie|asbl|earl|gaec|scm|scp|' +
      'société par actions simplifiée|société par actions simplifiée unipersonnelle|' +
      'société à responsabilité limitée|société anonyme|ets|cie',
    street:
      'rue|av|bd|chemin|impasse|allée|place|quai|route|cours|bp|cedex|boulevard|bld|faubourg|zi|za|zac|lieu dit|' +
      'passage|résidence',
    salutation: "m|mme|monsieur|madame|à l'attention de",
    bank: 'banque|crédit agricole|crédit mutuel|caisse',
    thirdParty: 'créé avec|généré par|générée par|transporteur|votre contact|interlocuteur|suivi par|vendeur|vendeuse',
  },
};
