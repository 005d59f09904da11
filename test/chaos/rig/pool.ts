/** Like `Promise.all` over `map`, with at most `atOnce` under way. */
export async function pooled<Input, Result>(
  inputs: Input[],
  atOnce: number,
  work: (input: Input) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = inputs.entries();
  async function drain(): Promise<void> {
    for (const [index, input] of queue) results[index] = await work(input);
  }
  await Promise.all(Array.from({ length: atOnce }, drain));
  return results;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
