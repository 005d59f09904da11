import type { Reporter, TestModule } from 'vitest/node';

/** Ends the output with one plain line of counts. */
export default class CountReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const count = (state: 'passed' | 'failed') =>
      modules.flatMap((module) => [...module.children.allTests(state)]).length;
    console.log(`${count('passed')} passed, ${count('failed')} failed`);
  }
}
