import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Order } from '../../src/reconcile/types.js';

export function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(tmpdir(), 'curfew-sources-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const csv = (content: string | Uint8Array) => join(folderWith({ 'data.csv': content }), 'data.csv');

export const inputError = (message: string) => ({ name: 'InputError', message: expect.stringContaining(message) });

export function order(orderId: string, change: Partial<Order> = {}, lines = 1): Order {
  return {
    orderId,
    supplier: 'Brindlewick Fasteners Ltd',
    supplierAliases: [],
    supplierTaxId: null,
    accounts: [],
    currency: 'EUR',
    status: null,
    lines: Array.from({ length: lines }, (_, at) => ({
      line: String(at + 1),
      item: null,
      description: 'Bracket',
      quantity: '100',
      unit: null,
      unitPrice: '10.00',
      taxRate: null,
    })),
    ...change,
  };
}
