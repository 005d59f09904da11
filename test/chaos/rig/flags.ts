import { InvalidArgumentError } from 'commander';

/** Parses a flag for commander. */
export function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of at least 1.');
}

// The peers bring an old commander of their own, which an import from bench/ would find first.
export { Argument, Command } from 'commander';
