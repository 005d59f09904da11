import { orderKey } from '../match/references.js';
import type { Order } from '../types.js';
import { cachedUntilChanged } from './file-cache.js';
import { nameEntries, namePartition, type OrderStore } from './order-store.js';
import { readOrdersCsv } from './orders-csv.js';

interface Index {
  byKey: Map<string, Order[]>;
  names: Map<string, { entry: string; order: Order }[]>;
}

const indexOf = cachedUntilChanged(async (path): Promise<Index> => {
  const index: Index = { byKey: new Map(), names: new Map() };
  for (const order of await readOrdersCsv(path)) {
    append(index.byKey, orderKey(order.orderId) ?? '', order);
    for (const entry of nameEntries(order)) append(index.names, namePartition(entry), { entry, order });
  }
  for (const entries of index.names.values()) entries.sort((a, b) => (a.entry < b.entry ? -1 : 1));
  return index;
});

export function fileStore(path: string): OrderStore {
  return {
    withKey: async (key) => (await indexOf(path)).byKey.get(key) ?? [],
    async named(prefix, limit) {
      const entries = (await indexOf(path)).names.get(namePartition(prefix)) ?? [];
      const found = entries.filter(({ entry }) => entry.startsWith(prefix));
      return found.slice(0, limit).map(({ order }) => order);
    },
  };
}

function append<T>(map: Map<string, T[]>, key: string, value: T): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}
