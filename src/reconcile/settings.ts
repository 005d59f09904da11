import { z } from 'zod';
import { budgetSchema } from '../application/index.js';
import { policySchema } from './match/policy.js';
import type { ReadOptions } from './reading/documents.js';
import { sourceSettingsSchema } from './sources/settings.js';

export const DEFAULT_MODEL = 'geo.amazon.nova-pro-v1:0';

const TABLE = /^dynamodb:\/\/([\w.-]{3,255})\/?$/i;
const required = (what: string): z.ZodString => z.string({ error: `it must be ${what}` }).min(1, `it must be ${what}`);

/** Where a night finds things and how it judges them. Paths are on the worker's machine. */
export const settingsSchema = z.strictObject({
  invoices: required('a folder or s3://BUCKET/PREFIX'),
  ...sourceSettingsSchema.shape,
  records: required('dynamodb://TABLE').regex(TABLE, 'it must be dynamodb://TABLE'),
  /** One id, or fallbacks in order. */
  model: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]).default(DEFAULT_MODEL),
  /** What an application inference profile stands for. */
  baseModel: z.string().min(1).optional(),
  /** Shared with other nights and agents that name it. */
  budget: budgetSchema.optional(),
  /** With `model`, every printed invoice goes to the model, even one that code can prove. */
  reader: z.enum(['code', 'model']).default('code'),
  policy: policySchema.optional(),
  /** For all the requests about one invoice. */
  portalTimeout: z.string().default('20s'),
});
export type Settings = z.output<typeof settingsSchema>;

/** The input of `reconcileNight`, and the `reconcile` section of the configuration. The batch checks the last three. */
export const nightSchema = settingsSchema.extend({
  concurrency: z.number().optional(),
  limits: z.looseObject({}).optional(),
  batchLimits: z.looseObject({}).optional(),
});
export type NightInput = Partial<Omit<z.input<typeof nightSchema>, 'deliveries'>> & { deliveries?: string | string[] };

/** What a worker is given. */
export interface ReconcileOptions {
  /** Defaults for every night. */
  night?: NightInput;
  /** The folder under which each night's report is written. A start cannot override it. */
  reports?: string;
  /** Its model is a stand-in, which must never answer for a user's files. So a start cannot name other places. */
  sandbox?: boolean;
}

/** Leaves out what concerns only the batch. */
export function settingsIn(night: NightInput): Omit<NightInput, 'concurrency' | 'limits' | 'batchLimits'> {
  const { concurrency: _concurrency, limits: _limits, batchLimits: _batchLimits, ...settings } = night;
  return settings;
}

export function readOptionsOf({ reader, policy }: Pick<NightInput, 'reader' | 'policy'>): ReadOptions {
  return { reader, buyerName: policy?.buyerName };
}

/** Where orders, deliveries and suppliers come from. */
export function locationsIn({ orders, deliveries, suppliers }: NightInput): string[] {
  return [orders ?? [], deliveries ?? [], suppliers ?? []].flat();
}

export function tableOf(location: string): string | undefined {
  return TABLE.exec(location)?.[1];
}

export function isPortal(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

export function isS3(location: string): boolean {
  return /^s3:\/\//i.test(location);
}

/** The name under which a source's records are kept. A trailing slash makes no new source. */
export function sourceOf(invoices: string): string {
  return invoices.replace(/(?<=[^/])\/+$/, '');
}
