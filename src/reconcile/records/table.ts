import { setTimeout as sleep } from 'node:timers/promises';
import { CreateTableCommand, DescribeTableCommand, type TableDescription } from '@aws-sdk/client-dynamodb';
import {
  BatchGetCommand,
  type DynamoDBDocumentClient,
  PutCommand,
  QueryCommand,
  UpdateCommand,
} from '@aws-sdk/lib-dynamodb';
import { InputError } from '../../core/errors.js';

export interface Key {
  pk: string;
  sk: string;
}

/** What must be true of the stored item for a write to happen. */
export type Condition = { field: string } & ({ is: string | number | undefined } | { atMost: string });

const FORMAT_VERSION = 1;
const KEYS_PER_BATCH = 100;
const REQUESTS_AT_ONCE = 8;
const THROTTLED_TRIES = 8;
const CREATE_WAIT_MS = 120_000;

export function idOf({ pk, sk }: Key): string {
  return `${pk} ${sk}`;
}

/** Like `Promise.all` over `map`, but a few at a time, and it fails only when nothing is still under way. */
export async function inParallel<T, R>(inputs: T[], work: (input: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const errors: unknown[] = [];
  const queue = inputs.entries();
  const worker = async (): Promise<void> => {
    for (const [index, input] of queue) {
      if (errors.length > 0) return;
      try {
        results[index] = await work(input);
      } catch (error) {
        errors.push(error);
      }
    }
  };
  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, worker));
  if (errors.length > 0) throw errors[0];
  return results;
}

/** Consistent reads and conditional writes on one table. */
export class Table {
  constructor(
    private readonly client: DynamoDBDocumentClient,
    readonly name: string,
    readonly signal?: AbortSignal,
  ) {}

  /** In the order of `keys`. With `fields`, the items hold only those. */
  async get<T extends Key>(keys: Key[], fields?: readonly (keyof T & string)[]): Promise<(T | undefined)[]> {
    const distinct = [...new Map(keys.map(({ pk, sk }) => [idOf({ pk, sk }), { pk, sk }])).values()];
    const batches = Array.from({ length: Math.ceil(distinct.length / KEYS_PER_BATCH) }, (_, index) =>
      distinct.slice(index * KEYS_PER_BATCH, (index + 1) * KEYS_PER_BATCH),
    );
    const items = await inParallel(batches, (batch) => this.getBatch<T>(batch, fields));
    const byId = new Map(items.flat().map((item) => [idOf(item), item]));
    return keys.map((key) => byId.get(idOf(key)));
  }

  private async getBatch<T>(keys: Key[], fields?: readonly string[]): Promise<T[]> {
    const names = fields && ['pk', 'sk', 'formatVersion', ...fields].map((field) => [`#${field}`, field]);
    const projection = names && {
      ProjectionExpression: names.map(([name]) => name).join(', '),
      ExpressionAttributeNames: Object.fromEntries(names),
    };
    const items: T[] = [];
    for (let rest = keys, idle = 0; idle < THROTTLED_TRIES; ) {
      const request = { RequestItems: { [this.name]: { Keys: rest, ConsistentRead: true, ...projection } } };
      const reply = await this.client.send(new BatchGetCommand(request), { abortSignal: this.signal });
      items.push(...(reply.Responses?.[this.name] ?? []).map((item) => this.known<T>(item)));
      const left = (reply.UnprocessedKeys?.[this.name]?.Keys ?? []) as Key[];
      if (left.length === 0) return items;
      idle = left.length < rest.length ? 0 : idle + 1;
      rest = left;
      await sleep(10 * 2 ** idle, undefined, { signal: this.signal });
    }
    throw new Error(`DynamoDB keeps throttling the table ${this.name}.`);
  }

  async *query<T extends Key>(pk: string, skPrefix: string): AsyncGenerator<T> {
    let start: Record<string, unknown> | undefined;
    do {
      const command = new QueryCommand({
        TableName: this.name,
        KeyConditionExpression: 'pk = :pk AND begins_with(sk, :prefix)',
        ExpressionAttributeValues: { ':pk': pk, ':prefix': skPrefix },
        ConsistentRead: true,
        ExclusiveStartKey: start,
      });
      const reply = await this.client.send(command, { abortSignal: this.signal });
      for (const item of reply.Items ?? []) yield this.known<T>(item);
      start = reply.LastEvaluatedKey;
    } while (start);
  }

  async queryAll<T extends Key>(pk: string, skPrefix: string): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this.query<T>(pk, skPrefix)) items.push(item);
    return items;
  }

  /** False when the condition failed, which may be because the client sent this very write twice. */
  put<T extends Key>(item: T, condition?: Condition): Promise<boolean> {
    const Item = { ...item, formatVersion: FORMAT_VERSION };
    const command = new PutCommand({ TableName: this.name, Item, ...(condition && expressionOf(condition)) });
    return succeeds(this.client.send(command, { abortSignal: this.signal }));
  }

  update({ pk, sk }: Key, changes: Record<string, string | number>, condition: Condition): Promise<boolean> {
    const fields = Object.entries({ ...changes, formatVersion: FORMAT_VERSION });
    const { ConditionExpression, ExpressionAttributeNames, ExpressionAttributeValues } = expressionOf(condition);
    const command = new UpdateCommand({
      TableName: this.name,
      Key: { pk, sk },
      UpdateExpression: `SET ${fields.map(([field]) => `#${field} = :${field}`).join(', ')}`,
      ConditionExpression,
      ExpressionAttributeNames: {
        ...ExpressionAttributeNames,
        ...Object.fromEntries(fields.map(([field]) => [`#${field}`, field])),
      },
      ExpressionAttributeValues: {
        ...ExpressionAttributeValues,
        ...Object.fromEntries(fields.map(([field, value]) => [`:${field}`, value])),
      },
    });
    return succeeds(this.client.send(command, { abortSignal: this.signal }));
  }

  private known<T>(item: Record<string, unknown>): T {
    if (item.formatVersion === FORMAT_VERSION) return item as T;
    throw new InputError(
      `The table ${this.name} holds records of format ${item.formatVersion}, and this release reads format ` +
        `${FORMAT_VERSION}. Upgrade Curfew.`,
    );
  }
}

function expressionOf(condition: Condition): {
  ConditionExpression: string;
  ExpressionAttributeNames: Record<string, string>;
  ExpressionAttributeValues?: Record<string, unknown>;
} {
  const ExpressionAttributeNames = { '#guard': condition.field };
  const absent = 'attribute_not_exists(#guard)';
  const [ConditionExpression, value] =
    'atMost' in condition ? [`${absent} OR #guard <= :guard`, condition.atMost] : ['#guard = :guard', condition.is];
  if (value === undefined) return { ConditionExpression: absent, ExpressionAttributeNames };
  return { ConditionExpression, ExpressionAttributeNames, ExpressionAttributeValues: { ':guard': value } };
}

async function succeeds(write: Promise<unknown>): Promise<boolean> {
  return (await write.catch(ignoring('ConditionalCheckFailedException'))) !== undefined;
}

function ignoring(name: string): (error: Error) => undefined {
  return (error) => {
    if (error.name !== name) throw error;
    return undefined;
  };
}

/** Creates an on-demand table with the string keys `pk` and `sk`, unless it exists, and waits until it can be used. */
export async function ensureTable(client: DynamoDBDocumentClient, table: string): Promise<void> {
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
  for (let waitMs = 10; !found || found.TableStatus === 'CREATING'; waitMs = Math.min(waitMs * 2, 1_000)) {
    if (Date.now() > deadline) throw new Error(`The table ${table} is still being created. Try again shortly.`);
    await sleep(waitMs);
    found = await describe();
  }
  const keys = found.KeySchema?.map((key) => key.AttributeName).join(' and ');
  if (keys !== 'pk and sk') {
    throw new InputError(`The table ${table} is keyed by ${keys}. Curfew needs pk and sk: name a new table.`);
  }
}
