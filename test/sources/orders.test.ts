import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateTableCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient, PutCommand, ScanCommand } from '@aws-sdk/lib-dynamodb';
import { describe, expect, onTestFinished, test } from 'vitest';
import { importOrders, openOrders } from '../../src/reconcile/sources/orders.js';
import { readOrdersCsv } from '../../src/reconcile/sources/orders-csv.js';
import { startDynamoDb } from '../../src/sandbox/dynamodb.js';
import { csv, inputError, order } from './files.js';

const FILE = `order_id,supplier,supplier_aliases,currency,description,quantity,unit_price
PO-1042,Brindlewick Fasteners Ltd,,EUR,Bracket,100,10.00
PO-7,Müller GmbH,Stahlwerk Nord,EUR,x,1,1
po 7,Other,,EUR,x,1,1
${Array.from({ length: 150 }, (_, n) => `B${n},Bulk,,EUR,x,1,1`).join('\n')}`;

const openFile = (path: string) => openOrders(path, () => expect.unreachable());

async function openTable() {
  const server = await startDynamoDb({ logRequests: true });
  onTestFinished(() => server.close());
  const client = DynamoDBDocumentClient.from(new DynamoDBClient({ endpoint: server.url, maxAttempts: 1 }));
  return { server, client, orders: openOrders('dynamodb://orders', () => client) };
}

async function imported(path: string) {
  const { client, orders } = await openTable();
  expect(await importOrders(client, 'orders', await readOrdersCsv(path))).toEqual({ orders: 153 });
  return orders;
}

describe.each([
  ['a file', openFile],
  ['a table', imported],
])('%s', (_, open) => {
  test('finds every order that fits a reference', async () => {
    const orders = await open(csv(FILE));
    expect(await orders.find('No. 1042')).toEqual({ reference: 'No. 1042', orders: [order('PO-1042')] });
    expect((await orders.find('7')).orders.map(({ orderId }) => orderId)).toEqual(['PO-7', 'po 7']);
    for (const none of ['PO-1024', '01042', 'NA', '', '9'.repeat(5000)])
      expect((await orders.find(none)).orders).toEqual([]);
  });

  test('searches by number, name and alias, within a bound', async () => {
    const orders = await open(csv(FILE));
    const summary = { orderId: 'PO-1042', supplier: 'Brindlewick Fasteners Ltd', status: null, currency: 'EUR' };
    for (const text of ['1042', 'BRINDLEWICK FASTENERS LIMITED', 'brindle'])
      expect(await orders.search(text)).toEqual([summary]);
    for (const text of ['muller', 'Stahlwerk']) expect(await orders.search(text)).toMatchObject([{ orderId: 'PO-7' }]);
    for (const text of ['', '*', 'nobody', 'z'.repeat(5000)]) expect(await orders.search(text)).toEqual([]);
    expect(await orders.search('bulk')).toHaveLength(20);
  });
});

test('a file is parsed once, and again when it changes', async () => {
  const path = csv(FILE);
  const find = async () => (await openFile(path).find('1042')).orders[0];
  await sleep(30);
  expect(await find()).toBe(await find());
  writeFileSync(path, FILE.replace('10.00', '11.00'));
  await sleep(30);
  expect((await find())?.lines[0]?.unitPrice).toBe('11.00');
  writeFileSync(path, '');
  await expect(find()).rejects.toMatchObject(inputError('no header'));
});

describe('a table', () => {
  test('answers with one query, and throws when it cannot', async () => {
    const { server, client, orders } = await openTable();
    await expect(orders.find('1')).rejects.toMatchObject({ name: 'ResourceNotFoundException' });
    await importOrders(client, 'orders', [order('1')]);
    server.log.length = 0;
    await orders.find('1');
    await orders.search('Brindlewick');
    expect(server.log.map(({ action }) => action)).toEqual(Array(3).fill('dynamodb:Query'));
    await client.send(new PutCommand({ TableName: 'orders', Item: { pk: 'order#2', sk: 'head#2', orderId: '2' } }));
    await expect(orders.find('2')).rejects.toThrow('head#2 has no valid supplier');
    server.fault = () => 'fail';
    await expect(orders.find('1')).rejects.toMatchObject({ name: 'InternalServerError' });
  });

  test('holds a very long order, and keeps nothing of it after a re-import', async () => {
    const { client, orders } = await openTable();
    const [long, short] = [order('1', {}, 20_000), order('1', { supplier: 'Quillon SARL' })];
    await importOrders(client, 'orders', [long]);
    expect((await orders.find('1')).orders).toEqual([long]);
    await importOrders(client, 'orders', [short]);
    expect((await orders.find('1')).orders).toEqual([short]);
    expect(await orders.search('Brindlewick')).toEqual([]);
    expect((await client.send(new ScanCommand({ TableName: 'orders' }))).Count).toBe(2);
  });

  test.each([1, 2, 3])('gives an order whole when write %i of an import fails', async (failing) => {
    const { server, client, orders } = await openTable();
    const [before, after] = [order('1', {}, 1500), order('1', { status: 'closed' }, 1400)];
    await importOrders(client, 'orders', [before]);
    let writes = 0;
    server.fault = ({ action }) => (action.endsWith('BatchWriteItem') && ++writes === failing ? 'fail' : undefined);
    await expect(importOrders(client, 'orders', [after])).rejects.toThrow();
    expect((await orders.find('1')).orders).toEqual([failing === 3 ? after : before]);
  });

  test('is sent again what it left unprocessed', async () => {
    const { client, orders } = await openTable();
    const send = client.send.bind(client) as any;
    client.send = async (command: any) => {
      const writes = command.input.RequestItems?.orders;
      if (!Array.isArray(writes)) return send(command);
      await send(new command.constructor({ RequestItems: { orders: writes.slice(0, 2) } }));
      return { UnprocessedItems: { orders: writes.slice(2) } };
    };
    await importOrders(
      client,
      'orders',
      ['1', '2', '3', '4', '5'].map((id) => order(id)),
    );
    expect(await orders.search('Brindlewick')).toHaveLength(5);
    expect((await orders.find('5')).orders).toEqual([order('5')]);
  });

  test('with other keys is refused', async () => {
    const { client } = await openTable();
    await client.send(
      new CreateTableCommand({
        TableName: 'orders',
        BillingMode: 'PAY_PER_REQUEST',
        AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
        KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      }),
    );
    await expect(importOrders(client, 'orders', [order('1')])).rejects.toMatchObject(inputError('keyed by id'));
  });
});
