import type { NightSummary } from '../types.js';
import { keys, SOURCES } from './keys.js';
import { type Packed, pack, unpack } from './packing.js';
import type { Key, Table } from './table.js';

interface NightItem extends Key {
  summary: Packed;
}

/** Names a source's latest night. */
interface SourceItem extends Key {
  source: string;
  night: string;
  endedAt: string;
}

export async function putNight(table: Table, source: string, summary: NightSummary): Promise<void> {
  const { night, endedAt } = summary;
  await table.put<NightItem>({ ...keys.night(source, night), summary: await pack(table, summary) });
  await table.put<SourceItem>(
    { ...keys.source(source), source, night, endedAt },
    { field: 'endedAt', atMost: endedAt },
  );
}

export async function getNight(table: Table, source: string, night?: string): Promise<NightSummary | undefined> {
  const wanted = night ?? (await table.get<SourceItem>([keys.source(source)]))[0]?.night;
  if (wanted === undefined) return undefined;
  const [item] = await table.get<NightItem>([keys.night(source, wanted)]);
  return item && unpack<NightSummary>(table, item.summary);
}

export async function sourcesOf(table: Table): Promise<string[]> {
  const items = await table.queryAll<SourceItem>(SOURCES.pk, SOURCES.skPrefix);
  return items.sort((one, other) => other.endedAt.localeCompare(one.endedAt)).map(({ source }) => source);
}
