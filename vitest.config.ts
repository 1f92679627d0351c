import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      // These need only Node.
      {
        test: {
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/outside/**'],
          testTimeout: 60_000,
        },
      },
      // These need other programs, which .ci/run installs.
      {
        test: {
          name: 'outside',
          include: ['test/outside/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
