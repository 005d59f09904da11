import { defineConfig } from 'vitest/config';

const env = {
  AWS_ACCESS_KEY_ID: 'dummy',
  AWS_SECRET_ACCESS_KEY: 'dummy',
  AWS_REGION: 'us-east-1',
  AWS_EC2_METADATA_DISABLED: 'true',
};

export default defineConfig({
  test: {
    projects: [
      {
        test: { name: 'unit', env, include: ['test/**/*.test.ts'], exclude: ['test/temporal/**'], testTimeout: 60_000 },
      },
    ],
  },
});
