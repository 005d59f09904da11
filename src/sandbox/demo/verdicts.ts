import type { DemoNight, Expected } from './night.js';

export interface Verdict {
  file: string;
  status: string;
  codes: readonly string[];
}

const describe = ({ status, codes }: Omit<Verdict, 'file'>): string => [status, ...codes].join(' ');

function fits(expected: Expected, actual: Verdict | undefined): boolean {
  if (actual?.status !== expected.status) return false;
  return expected.codes.length === 0
    ? actual.codes.length === 0
    : expected.codes.every((code) => actual.codes.includes(code));
}

/** One sentence for each file whose verdict is wrong, missing, given twice or not asked for. */
export function wrongVerdicts(night: DemoNight, actual: readonly Verdict[]): string[] {
  const expectations = new Map(night.files.map(({ file, expected }) => [file, expected]));
  const verdicts = new Map<string, Verdict>();
  const wrong: string[] = [];
  for (const verdict of actual) {
    if (!expectations.has(verdict.file)) wrong.push(`${verdict.file}: not in this night`);
    if (verdicts.has(verdict.file)) wrong.push(`${verdict.file}: more than one verdict`);
    verdicts.set(verdict.file, verdict);
  }
  for (const [file, expected] of expectations) {
    const verdict = verdicts.get(file);
    const twin = expected.oneOf?.find((other) => other !== file);
    const isSwapped = twin && fits(expected, verdicts.get(twin)) && fits(expectations.get(twin) as Expected, verdict);
    if (fits(expected, verdict) || isSwapped) continue;
    wrong.push(`${file}: expected ${describe(expected)}, found ${verdict ? describe(verdict) : 'no verdict'}`);
  }
  return wrong;
}
