import { BatchWriteCommand, type BatchWriteCommandInput, type DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { batchesOf, batchGet, ensureTable, KEYS_PER_GET, untilProcessed } from '../dynamodb.js';
import type { Order } from '../types.js';
import { Head, type Item, itemsOf, type Key, nameKeys, partKeys } from './order-items.js';

type Write = NonNullable<BatchWriteCommandInput['RequestItems']>[string][number];

const WRITE_BATCH = 25;

/**
 * Adds the orders to the table, each in place of its earlier version. Other orders stay as they are.
 * A night that runs meanwhile sees each order whole, old or new, and an import that was cut short can be run again.
 */
export async function importOrders(
  client: DynamoDBDocumentClient,
  table: string,
  orders: Order[],
): Promise<{ orders: number }> {
  const laidOut = orders.map(itemsOf);
  await ensureTable(client, table);
  for (const batch of batchesOf(laidOut, KEYS_PER_GET)) {
    const heads = batch.map(({ head }) => head);
    const others = batch.flatMap(({ parts, names }) => [...parts, ...names]);
    const earlier = (await batchGet(client, table, { Keys: heads.map(({ pk, sk }) => ({ pk, sk })) })).flatMap(
      (item) => Head.safeParse(item).data ?? [],
    );
    const current = new Set(others.map(idOf));
    const removals = (keys: Key[]): Write[] =>
      keys.filter((key) => !current.has(idOf(key))).map((key) => ({ DeleteRequest: { Key: key } }));

    // The old head is the only note of the old names, so they go before it does. Its parts must outlast it.
    await writeAll(client, table, [...others.map(put), ...removals(earlier.flatMap(nameKeys))]);
    await writeAll(client, table, heads.map(put));
    await writeAll(client, table, removals(earlier.flatMap(partKeys)));
  }
  return { orders: orders.length };
}

async function writeAll(client: DynamoDBDocumentClient, table: string, writes: Write[]): Promise<void> {
  for (const batch of batchesOf(writes, WRITE_BATCH)) {
    await untilProcessed(table, batch, async (rest) => {
      const reply = await client.send(new BatchWriteCommand({ RequestItems: { [table]: rest } }));
      return (reply.UnprocessedItems?.[table] ?? []) as Write[];
    });
  }
}

const put = (item: Item): Write => ({ PutRequest: { Item: item } });
const idOf = ({ pk, sk }: Key): string => `${pk}\0${sk}`;
