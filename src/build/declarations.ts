import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = 'dist/types';

/** Writes the API's type declarations. Finding type errors is left to `npm run typecheck`. */
export function buildDeclarations(): void {
  // Through Node, because on Windows `tsc` is a batch file.
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'src/build/tsconfig.types.json'], {
    stdio: 'inherit',
  });
  // Imports keep the sources' `.ts`, which not every consumer's compiler accepts.
  for (const name of readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })) {
    const file = join(FOLDER, name);
    if (file.endsWith('.d.ts'))
      writeFileSync(file, readFileSync(file, 'utf8').replace(/\.ts(?=['"][;)])/g, '.js'));
  }
}
