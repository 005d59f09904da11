import { orderKey } from '../match/references.js';
import type { Row, Table } from './table.js';
import { type Column, quote } from './table-header.js';

/** The columns that both kinds of file have. */
export const ORDER_ID: Column = {
  required: true,
  synonyms: [
    'order',
    'order no',
    'po',
    'po no',
    'po id',
    'purchase order',
    'purchase order no',
    'purchase order id',
    'purchasing document',
    'order reference',
  ],
};
export const LINE: Column = {
  synonyms: ['line no', 'line id', 'order line', 'order line no', 'po line', 'po line no', 'position', 'pos'],
};
export const UNIT: Column = { synonyms: ['uom', 'unit of measure', 'order unit'] };

export function orderIdOf<Name extends string>(
  table: Table<Name | 'order_id'>,
  row: Row,
): { id: string; key: string } | null {
  table.require(row, 'order_id');
  const id = table.identifier(row, 'order_id');
  if (id === null) return null;
  const key = orderKey(id);
  return key === null ? table.fault(row, 'order_id', `${quote(id)} is not an order number`) : { id, key };
}
