import { type Exact, quotient } from './money.js';
import { codeKey } from './references.js';

/** For each measure, the names and UN/ECE codes of its units, by size. A box or a day has no fixed size. */
const MEASURES: Record<string, number>[] = [
  {
    'c62 h87 ea each pc pcs pce piece pieces unit units item items no nos nar nmb xpp st stk stck stuck stuk stuks u': 1,
    'dzn doz dozen': 12,
  },
  { 'grm g gram grams': 1, 'kgm kg kgs kilo kilogram kilograms': 1_000, 'tne t tonne tonnes': 1_000_000 },
  { 'mlt ml': 1, 'ltr l litre litres liter liters': 1_000, 'mtq m3 cbm': 1_000_000 },
  { 'mmt mm': 1, 'cmt cm': 10, 'mtr m metre metres meter meters': 1_000, 'kmt km': 1_000_000 },
  { 'min minute minutes': 1, 'hur h hr hrs hour hours std stunde stunden heure heures uur': 60 },
  { kwh: 1, mwh: 1_000 },
  ...[
    'mtk m2 sqm qm',
    'lbr lb lbs',
    'day days d tag tage jour jours',
    'wee week weeks',
    'mon month months monat monate mois',
    'ann year years',
    'xbx bx box boxes',
    'xct ct ctn carton cartons',
    'xpk pk pack packs',
    'xpx pal pallet pallets',
    'xro roll rolls',
    'set sets',
    'pr pair pairs',
  ].map((names) => ({ [names]: 1 })),
];

const UNITS = new Map(
  MEASURES.flatMap((sizes, measure) =>
    Object.entries(sizes).flatMap(([names, size]) =>
      names.split(' ').map((name) => [codeKey(name), { measure, size }] as const),
    ),
  ),
);

/** `null` when the one unit cannot be turned into the other. A unit that is not stated is taken to be the same. */
export function convert(quantity: Exact, from: string | null, to: string | null): Exact | null {
  const [fromKey, toKey] = [codeKey(from ?? ''), codeKey(to ?? '')];
  if (fromKey === '' || toKey === '' || fromKey === toKey) return quantity;
  const [source, target] = [UNITS.get(fromKey), UNITS.get(toKey)];
  if (!source || source.measure !== target?.measure) return null;
  return quotient(quantity.times(source.size), target.size);
}
