import { Decimal } from 'decimal.js';
import { InputError } from '../../core/errors.js';
import type { Amount } from '../types.js';
import { LINE, ORDER_ID, orderIdOf } from './order-columns.js';
import { readTable } from './table.js';
import type { Column } from './table-header.js';

/** What was accepted, by the order's key (see `orderKey`) and then by line. */
export type Receipts = Map<string, Map<string, Amount>>;

// A bare "quantity" is no synonym: the orders file, given by mistake, would then say that everything has arrived.
const COLUMNS = {
  order_id: ORDER_ID,
  line: { ...LINE, required: true },
  accepted: { number: true, synonyms: ['accepted qty', 'qty accepted'] },
  received: { number: true, synonyms: ['received qty', 'qty received', 'delivered', 'delivered qty', 'qty delivered'] },
  rejected: { number: true, synonyms: ['rejected qty', 'qty rejected', 'rejects'] },
  returned: { number: true, synonyms: ['returned qty', 'qty returned', 'return qty', 'returns'] },
} satisfies Record<string, Column>;

type Name = keyof typeof COLUMNS;

const Exact = Decimal.clone({ precision: 80 });

/** Reads goods receipts. The rows for one line add up, and a return is a negative row. */
export async function readDeliveriesCsv(path: string): Promise<Receipts> {
  const table = await readTable<Name>(path, COLUMNS);
  const counted = table.has('accepted') ? 'accepted' : 'received';
  if (!table.has(counted)) throw new InputError(`${path}: the header lacks accepted, the quantity that was accepted.`);
  const deductions: Name[] = counted === 'accepted' ? ['returned'] : ['rejected', 'returned'];

  const receipts: Receipts = new Map();
  for (const row of table.rows) {
    const key = orderIdOf(table, row)?.key;
    table.require(row, 'line', counted);
    const line = table.identifier(row, 'line');
    let accepted = new Exact(table.number(row, counted) ?? 0);
    for (const name of deductions) accepted = accepted.minus(new Exact(table.number(row, name) ?? 0).abs());
    if (key === undefined || line === null) continue;

    const lines = receipts.get(key) ?? new Map<string, Amount>();
    receipts.set(key, lines.set(line, accepted.plus(lines.get(line) ?? 0).toFixed()));
  }
  table.check();
  return receipts;
}
