/** Which documents a view of the queue holds, and in what order. The page and the API share it. */

import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { DAY_MS } from '../days.js';
import type { DocumentSummary } from '../ledger/index.js';
import { GOES_TO, groupBy, unique } from '../match/index.js';
import { CODES, type Code } from '../types.js';
import { orderSpellings, searchFor, searchText } from '../views/search.js';
import { totalsByCurrency } from './layout.js';

const SELECTIONS_KEPT = 20;

/** Every view of the queue has a URL: these are its parameters. */
export const filterSchema = z.object({
  view: z.enum(['waiting', 'unchecked', 'ready']).default('waiting'),
  q: z.string().max(200).optional(),
  owner: z.string().optional(),
  code: z.enum(CODES).optional(),
  supplier: z.string().optional(),
  minValue: z.coerce.number().optional(),
  minAge: z.coerce.number().optional(),
  dueBy: z.iso.date().optional(),
  sort: z.enum(['age', 'due', 'value', 'supplier']).default('age'),
  page: z.coerce.number().int().min(1).default(1),
});
export type Filter = z.output<typeof filterSchema>;

export function viewOf({ state, gone }: DocumentSummary): Filter['view'] | undefined {
  if (state === 'open' || state === 'held-back' || (state === 'unchecked' && gone)) return 'waiting';
  if (state === 'unchecked') return 'unchecked';
  return state === 'passed' ? 'ready' : undefined;
}

export function ownersOf(codes: readonly Code[]): string[] {
  return [...new Set(codes.map((code) => GOES_TO[code].replace(/,.*/, '')))];
}

export function ageInDays({ arrivedAt }: DocumentSummary, now: number): number {
  return Math.max(0, Math.floor((now - Date.parse(arrivedAt)) / DAY_MS));
}

function sizeOf({ heading }: DocumentSummary): number {
  return Math.abs(Number(heading.gross ?? 0));
}

/** What lacks the value comes last. */
function byText(one: string | null, other: string | null): number {
  return one === null || other === null ? Number(one === null) - Number(other === null) : one.localeCompare(other);
}

const ORDERS: Record<Filter['sort'], (one: DocumentSummary, other: DocumentSummary) => number> = {
  age: () => 0,
  due: (one, other) => byText(one.heading.dueDate, other.heading.dueDate),
  value: (one, other) => sizeOf(other) - sizeOf(one),
  supplier: (one, other) => byText(one.heading.supplier, other.heading.supplier),
};

const searchTexts = new WeakMap<DocumentSummary, string>();

function textOf(document: DocumentSummary): string {
  const { name, heading, orderIds, codes } = document;
  const text =
    searchTexts.get(document) ??
    searchText([
      name,
      heading.supplier,
      heading.number,
      heading.gross,
      ...orderSpellings([heading.orderReference, ...orderIds]),
      ...codes,
    ]);
  searchTexts.set(document, text);
  return text;
}

export function rowsFor(open: readonly DocumentSummary[], filter: Filter, now: number): DocumentSummary[] {
  const { view, q, owner, code, supplier, minValue, minAge, dueBy, sort } = filter;
  const isFound = searchFor(q ?? '');
  const fits = (document: DocumentSummary): boolean =>
    viewOf(document) === view &&
    (!q || isFound(textOf(document))) &&
    (!owner || ownersOf(document.codes).includes(owner)) &&
    (!code || document.codes.includes(code)) &&
    (!supplier || document.heading.supplier === supplier) &&
    (!minValue || sizeOf(document) >= minValue) &&
    (!minAge || ageInDays(document, now) >= minAge) &&
    (!dueBy || (document.heading.dueDate !== null && document.heading.dueDate <= dueBy));
  return open.filter(fits).sort((one, other) => ORDERS[sort](one, other) || one.sequence - other.sequence);
}

export interface Selection {
  rows: DocumentSummary[];
  /** Of `rows`, one for each currency. */
  totals: string[];
  counts: Record<Filter['view'], number>;
  /** What the view can be filtered by. */
  codes: Code[];
  suppliers: (string | null)[];
}

function selectionFor(open: readonly DocumentSummary[], filter: Filter, now: number): Selection {
  const rows = rowsFor(open, filter, now);
  const views = groupBy([...open], (document) => viewOf(document) ?? 'none');
  const { waiting = [], unchecked = [], ready = [], [filter.view]: inView = [] } = views;
  return {
    rows,
    totals: totalsByCurrency(rows.map(({ heading }) => [heading.gross, heading.currency])),
    counts: { waiting: waiting.length, unchecked: unchecked.length, ready: ready.length },
    codes: unique(inView.flatMap(({ codes }) => codes)),
    suppliers: unique(inView.map(({ heading }) => heading.supplier)),
  };
}

const selections = new WeakMap<readonly DocumentSummary[], LRUCache<string, Selection>>();

/** It goes through the open documents only when one has changed, or for a filter on age, since that moves with time. */
export function select(open: readonly DocumentSummary[], filter: Filter, now: number): Selection {
  const kept = selections.get(open) ?? new LRUCache<string, Selection>({ max: SELECTIONS_KEPT });
  const key = JSON.stringify([{ ...filter, page: 1 }, filter.minAge && now]);
  const selection = kept.get(key) ?? selectionFor(open, filter, now);
  selections.set(open, kept.set(key, selection));
  return selection;
}

/** As `?code=NO_ORDER&sort=due`, without what is at its default. */
export function queryOf(filter: Partial<Filter>, more: Record<string, string> = {}): string {
  const defaults: Record<string, unknown> = filterSchema.parse({});
  const given = Object.entries(filter).filter(([key, value]) => value !== undefined && value !== defaults[key]);
  const query = new URLSearchParams({
    ...Object.fromEntries(given.map(([key, value]) => [key, String(value)])),
    ...more,
  });
  return query.size > 0 ? `?${query}` : '';
}
