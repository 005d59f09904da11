import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DemoNight } from './night.js';

type Cell = string | number | null | undefined;

/** No demo value holds a comma, a quote or a line break. */
const csv = (header: string, rows: Cell[][]): string => `${[header, ...rows.map((row) => row.join(','))].join('\n')}\n`;

export function ordersCsv({ orders }: DemoNight): string {
  return csv(
    'order_id,supplier,supplier_tax_id,iban,currency,status,line,item,description,quantity,unit_price,tax_rate',
    orders.flatMap(({ orderId, supplier, supplierTaxId, accounts, currency, status, lines }) =>
      lines.map(({ line, item, description, quantity, unitPrice, taxRate }) => [
        ...[orderId, supplier, supplierTaxId, accounts[0], currency, status],
        ...[line, item, description, quantity, unitPrice, taxRate],
      ]),
    ),
  );
}

/** The goods receipts that say what the portal says. */
export function deliveriesCsv({ orders, deliveries }: DemoNight): string {
  const orderLines = new Map(orders.map(({ orderId, lines }) => [orderId, lines]));
  return csv(
    'order_id,line,accepted',
    deliveries.flatMap(({ orderId, status, lines }) => {
      if (lines) return lines.map(({ line, accepted }): Cell[] => [orderId, line, accepted]);
      const ordered = orderLines.get(orderId) ?? [];
      return ordered.map(({ line, quantity }) => [orderId, line, status === 'delivered' ? quantity : 0]);
    }),
  );
}

/** Writes `invoices/`, `orders.csv` and `deliveries.csv` into a folder, and returns their paths. */
export async function writeNight(
  night: DemoNight,
  folder: string,
): Promise<Record<'invoices' | 'orders' | 'deliveries', string>> {
  const invoices = join(folder, 'invoices');
  const orders = join(folder, 'orders.csv');
  const deliveries = join(folder, 'deliveries.csv');
  await mkdir(invoices, { recursive: true });
  for (const { file, bytes } of night.files) await writeFile(join(invoices, file), bytes);
  await writeFile(orders, ordersCsv(night));
  await writeFile(deliveries, deliveriesCsv(night));
  return { invoices, orders, deliveries };
}
