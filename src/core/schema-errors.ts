import type { z } from 'zod';
import { InputError } from './errors.js';

const ISSUES_SHOWN = 5;

/** Each problem with the path of its field, as `limits.steps: expected number`. */
export function describeIssues(error: z.core.$ZodError, root = ''): string {
  const shown = error.issues.slice(0, ISSUES_SHOWN).map(({ path, message }) => {
    const field = [root, ...path.map(String)].filter(Boolean).join('.');
    return field ? `${field}: ${message}` : message;
  });
  const more = error.issues.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${more} more`] : [])].join('; ').slice(0, 2000);
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, value: unknown, root = ''): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InputError(describeIssues(parsed.error, root));
  return parsed.data;
}
