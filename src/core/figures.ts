/** Numbers as people read them, in the terminal and in the report. */

/** Adds thousands marks to the digits as they are, so nothing is rounded. */
export function grouped(amount: string | number): string {
  return String(amount).replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en'));
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function dollars(usd: number): string {
  return `$${grouped(usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2))}`;
}
