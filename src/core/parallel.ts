/** Like `Promise.all` over `map`, but a few at a time, and it fails only when nothing is still under way. */
export async function inParallel<T, R>(inputs: T[], work: (input: T) => Promise<R>, atOnce = 8): Promise<R[]> {
  const results: R[] = [];
  const errors: unknown[] = [];
  const queue = inputs.entries();
  const worker = async (): Promise<void> => {
    for (const [index, input] of queue) {
      if (errors.length > 0) return;
      try {
        results[index] = await work(input);
      } catch (error) {
        errors.push(error);
      }
    }
  };
  await Promise.all(range(atOnce).map(worker));
  if (errors.length > 0) throw errors[0];
  return results;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
