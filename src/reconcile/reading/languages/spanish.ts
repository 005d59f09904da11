import type { Language } from './language.js';

export const spanish: Language = {
  number: 'número|núm|nro|folio',
  of: 'de|de la',
  titles: {
    invoice:
      'factura|factura de venta|factura simplificada|factura electrónica|factura comercial|fra|factura ordinaria|' +
      'factura completa|factura electrónica de venta|factura de servicios|fact|su factura|tu factura|' +
      'boleta de venta|boleta electrónica|factura de venta electrónica',
    receipt: 'recibo',
    'credit-note': 'nota de crédito|factura de abono|abono|nota de abono',
    part: 'factura parcial',
    correction: 'factura rectificativa',
    deposit: 'factura de anticipo',
    order: 'confirmación de pedido|orden de compra',
    quotation: 'presupuesto|cotización|oferta',
    'delivery-note': 'albarán|nota de entrega|remisión',
    reminder: 'recordatorio de pago|aviso de pago|reclamación de pago',
    statement: 'estado de cuenta|extracto de cuenta',
    'pro-forma': 'factura proforma|borrador',
    'self-billed': 'autofactura|facturación por el destinatario',
    test: 'factura de prueba',
  },
  fields: {
    documentNumber:
      '# de documento|# documento|referencia|serie y número|comp #|comprobante #|# de comprobante|serie folio|' +
      'serie y folio|serie número|folio interno',
    precedingInvoice: 'factura rectificada|factura original|rectifica a|rectifica la factura',
    issueDate:
      'emitida el|fecha expedición|fecha de factura|fecha factura|fecha de la factura|fecha de emisión|' +
      'fecha emisión|fecha de expedición|fecha de facturación|fecha y hora de emisión|' +
      'fecha de emisión de la factura|f factura|f emisión|fecha fra|fecha del documento|fecha documento|' +
      'fecha facturación|expedida el|emitido el|fecha y hora de expedición|emisión|fecha de generación',
    date: 'fecha|fecha de creación|lugar y fecha|fecha y hora',
    dated: 'de fecha|del',
    dueDate:
      'vencimiento|fecha de vencimiento|fecha vencimiento|vence|fecha límite de pago|vto|fecha vto|fecha de vto|' +
      'f vencimiento|vencimientos|vence el|fecha límite|pagar antes de|pagar antes del|fecha de vto para el pago',
    order:
      'su pedido|su pedido #|orden de compra|orden de compra #|# de orden de compra|pedido del cliente|' +
      'pedido cliente|# orden de compra|su orden|su # de pedido|# de pedido del cliente|# pedido cliente|s pedido|' +
      'pedido de compra|# oc|oc #|orden compra|orden de pedido',
    someOrder: 'pedido|pedido #|# de pedido|# pedido|orden #|# de orden|# orden|# del pedido',
    sellerOrder: 'nuestro pedido|nuestra referencia',
    buyerReference: 'su referencia|su ref',
    customerNumber: '# de cliente|# cliente|código de cliente|código cliente|cód cliente|cliente #',
    supplier:
      'emisor|proveedor|vendedor|datos del emisor|datos de la empresa|datos del proveedor|datos del vendedor|' +
      'emitida por|emitido por|facturado por|vendido por|remitente|nombre emisor|nombre del emisor|' +
      'datos emisor',
    buyer:
      'cliente|facturar a|facturado a|receptor|comprador|datos del cliente|datos cliente|destinatario|' +
      'dirección de facturación|para|datos de facturación|datos del receptor|datos del comprador|nombre del cliente|' +
      'nombre receptor|nombre del receptor|señor es|señores|adquiriente|adquirente|vendido a|' +
      'información del cliente|factura para|facturar para|datos receptor|sr s|sres|arrendatario',
    landlord: 'arrendador',
    shipTo: 'enviar a|dirección de envío|dirección de entrega|ubicación de entrega',
    name: 'nombre|razón social|empresa',
    accountHolder: 'titular|beneficiario|titular de la cuenta|a nombre de',
    taxId:
      'nif|cif|nif cif|cif nif|nif iva|rfc|cuit|ruc|nit|rut|dni|nie|nif nie|dni nif|dni cif|rfc emisor|rnc|rif|' +
      '# de iva|# iva',
    buyerTaxId: 'nif cliente|cif cliente|nif del cliente|su nif|rfc receptor|rfc cliente|cif del cliente',
    contact: 'teléfono|tlf|tfno|móvil|correo|registro mercantil|telf|correo electrónico|celular|sitio web',
    currency: 'moneda|divisa|importes en',
    paymentTerms: 'forma de pago|condiciones de pago|método de pago',
    paymentReference: 'referencia de pago',
    other:
      'condiciones generales|términos y condiciones|' +
      'fecha de entrega|fecha de pedido|fecha de operación|página|dirección|domicilio|estado|observaciones|gracias|' +
      '# de cuenta|fecha pedido|fecha del pedido|fecha operación|fecha albarán|fecha de envío|' +
      'fecha de certificación|fecha de inicio|fecha de cargo|periodo de facturación|notas|datos bancarios|' +
      'datos de la factura|firma|folio fiscal|datos para el pago|datos de pago',
    possibleOrder: 'su referencia|su ref|s ref|referencia del cliente|referencia cliente|ref cliente|referencia|oc',
    paymentDate: 'fecha de pago',
  },
  columns: {
    position: 'línea',
    item: 'código|cód|referencia|clave|cód artículo',
    buyerItem: 'su código',
    order: 'pedido|ref pedido|ref pedido receptor',
    description:
      'descripción|concepto|artículo|producto|detalle|servicio|conceptos|productos|servicios|artículos|denominación',
    quantity: 'cantidad|cant|uds|horas|unid|cdad|ctd|días|cantidades',
    unit: 'unidad|unidades|ud|medida|u medida|und',
    unitPrice:
      'precio unitario|precio unidad|precio unit|p unitario|precio ud|valor unitario|p unit|tarifa|' +
      'precio por unidad|precio u|p unidad|precio hora|coste unitario|costo unitario|vr unitario|vlr unitario|' +
      'v unitario|valor unit|pvp|importe unitario',
    price: 'precio|coste',
    per: 'por',
    discount: 'descuento|dto|dcto|bonif|bonificación|dscto|ds',
    tax: 'iva|impuesto|impuestos|igic',
    amount: 'importe|monto|valor|base|neto',
    basis: 'sin|con',
    other: 'fecha',
  },
  sums: {
    total: 'importe|importe total|suma|monto',
    subtotal: 'suma parcial|importe bruto|total bruto',
    net: 'base imponible|neto|b imponible|gravado|gravada|op gravada|base gravable|neto gravado|bases|imponible',
    gross: 'total factura|total de la factura|total general|total con iva|total comprobante',
    excluding: 'sin|antes de',
    including: 'incluido|incluidos|con',
    tax:
      'iva|impuesto|impuestos|igic|igv|cuota|itbis|trasladados|trasladado|cuota iva|ipsi|recargo de equivalencia|' +
      'tributos|otros tributos',
    due: 'a pagar|pendiente|por pagar|a abonar|adeudado|a cobrar|a ingresar|a percibir|líquido|debido',
    paid: 'pagado|anticipo|a cuenta|cobrado|entregado|pagos|abonado',
    discount: 'descuento|descuentos|dto|bonificación|dcto|rebaja|dto p p|descuento p p',
    charge: 'portes|envío|gastos de envío|transporte|flete|recargo|gastos|suplidos|embalaje|manipulación',
    rounding: 'redondeo',
    earlier: 'saldo anterior',
    carried: 'suma y sigue|suma anterior',
    aside: 'pronto pago|peso',
    filler: 'del|al|sobre|el|los|las|tipo',
    withheld: 'irpf|retención|retenciones|retenido|retenidos|ret|isr|retefuente',
  },
  remarks: {
    paid: 'factura pagada|ya pagada|pagado con|pagada el|ha sido pagada',
    paidStamp: 'pagado|pagada|cobrada|estado pagado|estado pagada|estado paid',
    directDebit: 'se cargará|será cargado|cargaremos',
    debitMethod: 'domiciliación bancaria|recibo domiciliado|adeudo directo|domiciliación',
    debitedAccount: 'en su cuenta|cuenta de cargo|su iban',
    unless: 'debe|hasta|salvo',
    payments: 'pagos|cobros',
    copy: 'copia|duplicado',
    void: 'anulada|anulado',
    continued: 'continúa|sigue',
    notAnInvoice: 'esto no es una factura',
  },
  names: {
    legalForm: 'sl|slu|sau|sa de cv|sll|s coop|s de rl|s de rl de cv|sapi de cv|slp|eirl|sociedad limitada|cb',
    street:
      'calle|avda|avenida|plaza|paseo|carretera|polígono|camino|ronda|carrer|rambla|calzada|colonia|carrera|ctra|' +
      'pza|travesía|apartado|piso|pol ind',
    salutation: 'sr|sra|don|doña',
    bank: 'banco|caixabank|bbva',
    thirdParty: 'generado con|generada con|transportista|atendido por|persona de contacto|vendedor|vendedora',
  },
};
