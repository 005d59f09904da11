import { setTimeout as sleep } from 'node:timers/promises';
import type { TableDescription } from '@aws-sdk/client-dynamodb';
import type { BatchWriteCommandInput, DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { InputError } from '../../core/errors.js';
import { sdk } from '../../iam/clients.js';
import type { Order } from '../types.js';
import { Head, type Item, itemsOf, type Key, nameKeys, partKeys } from './order-items.js';

type Write = NonNullable<BatchWriteCommandInput['RequestItems']>[string][number];

const GET_BATCH = 100;
const WRITE_BATCH = 25;
const MAX_IDLE_TRIES = 10;
const CREATE_WAIT_MS = 120_000;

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
  for (const batch of batchesOf(laidOut, GET_BATCH)) {
    const heads = batch.map(({ head }) => head);
    const others = batch.flatMap(({ parts, names }) => [...parts, ...names]);
    const earlier = (await getAll(client, table, heads)).flatMap((item) => Head.safeParse(item).data ?? []);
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

async function ensureTable(client: DynamoDBDocumentClient, table: string): Promise<void> {
  const { CreateTableCommand, DescribeTableCommand } = sdk('client-dynamodb');
  const describe = async (): Promise<TableDescription | undefined> =>
    (await client.send(new DescribeTableCommand({ TableName: table })).catch(ignoring('ResourceNotFoundException')))
      ?.Table;

  let found = await describe();
  if (!found) {
    const create = new CreateTableCommand({
      TableName: table,
      BillingMode: 'PAY_PER_REQUEST',
      AttributeDefinitions: ['pk', 'sk'].map((name) => ({ AttributeName: name, AttributeType: 'S' })),
      KeySchema: [
        { AttributeName: 'pk', KeyType: 'HASH' },
        { AttributeName: 'sk', KeyType: 'RANGE' },
      ],
    });
    await client.send(create).catch(ignoring('ResourceInUseException'));
  }
  const deadline = Date.now() + CREATE_WAIT_MS;
  while (!found || found.TableStatus === 'CREATING') {
    if (Date.now() > deadline) throw new Error(`The table ${table} is still being created. Import again shortly.`);
    await sleep(250);
    found = await describe();
  }
  const keys = found.KeySchema?.map((key) => key.AttributeName).join(' and ');
  if (keys !== 'pk and sk') {
    throw new InputError(`The table ${table} is keyed by ${keys}. Orders need pk and sk: name a new table.`);
  }
}

async function getAll(client: DynamoDBDocumentClient, table: string, keys: Key[]): Promise<unknown[]> {
  const { BatchGetCommand } = sdk('lib-dynamodb');
  const items: unknown[] = [];
  await untilProcessed(
    table,
    keys.map(({ pk, sk }) => ({ pk, sk })),
    async (Keys) => {
      const reply = await client.send(
        new BatchGetCommand({ RequestItems: { [table]: { Keys, ConsistentRead: true } } }),
      );
      items.push(...(reply.Responses?.[table] ?? []));
      return (reply.UnprocessedKeys?.[table]?.Keys ?? []) as Key[];
    },
  );
  return items;
}

async function writeAll(client: DynamoDBDocumentClient, table: string, writes: Write[]): Promise<void> {
  const { BatchWriteCommand } = sdk('lib-dynamodb');
  for (const batch of batchesOf(writes, WRITE_BATCH)) {
    await untilProcessed(table, batch, async (rest) => {
      const reply = await client.send(new BatchWriteCommand({ RequestItems: { [table]: rest } }));
      return (reply.UnprocessedItems?.[table] ?? []) as Write[];
    });
  }
}

/** `send` returns what DynamoDB left undone. */
async function untilProcessed<T>(table: string, work: T[], send: (rest: T[]) => Promise<T[]>): Promise<void> {
  let rest = work;
  for (let idleTries = 0; idleTries < MAX_IDLE_TRIES; ) {
    const left = await send(rest);
    if (left.length === 0) return;
    idleTries = left.length < rest.length ? 0 : idleTries + 1;
    rest = left;
    await sleep(25 * 2 ** idleTries);
  }
  throw new Error(`DynamoDB keeps throttling the table ${table}. Raise its capacity, and import again.`);
}

function* batchesOf<T>(all: T[], size: number): Generator<T[]> {
  for (let at = 0; at < all.length; at += size) yield all.slice(at, at + size);
}

function ignoring(name: string): (error: Error) => undefined {
  return (error) => {
    if (error.name !== name) throw error;
    return undefined;
  };
}

const put = (item: Item): Write => ({ PutRequest: { Item: item } });
const idOf = ({ pk, sk }: Key): string => `${pk}\0${sk}`;
