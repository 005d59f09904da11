import { randomUUID } from 'node:crypto';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { afterAll, beforeAll } from 'vitest';
import { Ledger } from '../../src/reconcile/records/ledger.js';
import { createRecordsTable, openRecords, type RecordsOptions } from '../../src/reconcile/records/store.js';
import { Table } from '../../src/reconcile/records/table.js';
import type { Attempt, Invoice, NightSummary, Ruling } from '../../src/reconcile/types.js';
import { type DynamoDbStandIn, startDynamoDb } from '../../src/sandbox/dynamodb.js';
import { billing } from '../match/base.js';

/** Stands between the store and the server, and decides whether and when each request is sent. */
export type Tap = (command: any, send: () => Promise<unknown>) => Promise<unknown>;

export const isWrite = (command: any) => Boolean(command.input.Item ?? command.input.UpdateExpression);
export const isCommit = (command: any) => Boolean(command.input.Item?.sk.startsWith('record#'));

/** Starts one server for the test file, and returns a maker of fresh tables. */
export function useTables() {
  let server: DynamoDbStandIn;
  let raw: DynamoDBClient;
  beforeAll(async () => {
    server = await startDynamoDb({ logRequests: true });
    raw = new DynamoDBClient({ endpoint: server.url, maxAttempts: 1 });
  });
  afterAll(async () => {
    raw.destroy();
    await server.close();
  });

  return async () => {
    const table = `records-${randomUUID()}`;
    const client = DynamoDBDocumentClient.from(raw);
    await createRecordsTable(client, table);
    const open = (options: Partial<RecordsOptions> = {}, tap: Tap = (_, send) => send()) => {
      const send = (command: any, settings: any) => tap(command, () => client.send(command, settings));
      return openRecords(Object.assign(Object.create(client), { send }), table, { source: 'inbox', ...options });
    };
    const balance = async (orderId = 'PO-1042') => {
      const wanted = { identities: [], orderIds: [orderId], supplierKeys: [] };
      return (await Ledger.read(new Table(client, table), 'audit', file('audit'), wanted)).billed(orderId);
    };
    return { server, raw, client, table, open, balance, records: open() };
  };
}

export const file = (name: string, version = `content of ${name}`) => ({ file: name, version });

export function attempt(night = 1, changes: Partial<Attempt> = {}): Attempt {
  const at = new Date(Date.UTC(2026, 2, night, 2)).toISOString();
  const stop = { reason: 'DONE', message: 'Done.' } as const;
  return { night: `night-${night}`, runId: `run-${night}`, at, stop, stoppedAt: null, usd: 0, log: [], ...changes };
}

export function stopped(night = 1, changes: Partial<Attempt> = {}): Attempt {
  const stop = { reason: 'DEPENDENCY_UNAVAILABLE', message: 'The portal is down.', dependency: 'portal' } as const;
  return attempt(night, { stop, stoppedAt: 'confirm_delivery', ...changes });
}

export function ruling(action: Ruling['action'], reason = 'Agreed with the buyer.'): Ruling {
  return { action, by: 'payables', reason, at: '2026-03-09T09:00:00.000Z' };
}

/** A part invoice with a number and a date of its own. */
export function part(n: number, quantity: number, unitPrice?: string): Partial<Invoice> {
  const issueDate = new Date(Date.UTC(2026, 0, n + 1)).toISOString().slice(0, 10);
  return { invoiceNumber: `BF-${n}`, issueDate, ...billing(quantity, unitPrice) };
}

export function summary(night: number, source = 'inbox'): NightSummary {
  const { at, stop } = attempt(night);
  return {
    ...{ formatVersion: 1, night: `night-${night}`, source, startedAt: at, endedAt: at, stop, budgetUsd: 25 },
    usage: { steps: 0, toolCalls: 3, inputTokens: 0, outputTokens: 0, usd: 0, units: 0, elapsedMs: 900 },
    statuses: { matched: 1, exception: 0, stopped: 0 },
    settledEarlier: 0,
    outages: [],
  };
}

export async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}
