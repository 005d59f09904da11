import { basename } from 'node:path';
import { InputError } from '../../core/errors.js';
import { orderKey } from '../match/references.js';
import type { Delivery, Order } from '../types.js';
import { readDeliveriesCsv } from './deliveries-csv.js';
import { cachedUntilChanged } from './file-cache.js';
import { askPortal, portalAt } from './portal.js';

export interface Deliveries {
  /** How records name it: `portal`, or `goods receipts (FILE)`. */
  source: string;
  confirm(order: Order, signal?: AbortSignal): Promise<Delivery>;
}

const receiptsIn = cachedUntilChanged(readDeliveriesCsv);

/** `location` is a CSV file of goods receipts, or the portal's URL. */
export function openDeliveries(location: string, options: { token?: string } = {}): Deliveries {
  if (/^https?:\/\//i.test(location)) {
    const portal = portalAt(location, options.token);
    const source = 'portal';
    return {
      source,
      confirm: async ({ orderId }, signal) => ({ orderId, source, ...(await askPortal(portal, orderId, signal)) }),
    };
  }
  if (location.includes('://')) throw new InputError('Deliveries come from a CSV file or an http(s) URL.');

  const source = `goods receipts (${basename(location)})`;
  return {
    source,
    async confirm({ orderId }) {
      const lines = (await receiptsIn(location)).get(orderKey(orderId) ?? '');
      if (!lines) return { orderId, source, kind: 'nothing', status: 'not on record' };
      return { orderId, source, kind: 'lines', lines: [...lines].map(([line, accepted]) => ({ line, accepted })) };
    },
  };
}
