import type * as z from 'zod/mini';

type Schema = z.core.$ZodType;

/** Declares `name` as what `z.input` gives for the schema, in plain TypeScript. Each object is written only once. */
export function inputType(name: string, root: Schema): string {
  const aliases = new Map<string, string>();

  function aliasOf(type: string): string {
    if (!aliases.has(type)) aliases.set(type, `${name}Part${aliases.size + 1}`);
    return aliases.get(type) as string;
  }

  function typeOf(schema: Schema): string {
    const { def } = (schema as z.core.$ZodTypes)._zod;
    switch (def.type) {
      case 'string':
      case 'number':
      case 'boolean':
      case 'null':
      case 'unknown':
        return def.type;
      case 'literal':
        return def.values.map((value) => JSON.stringify(value)).join(' | ');
      case 'enum':
        return Object.values(def.entries)
          .map((value) => JSON.stringify(value))
          .join(' | ');
      case 'optional':
        return `${typeOf(def.innerType)} | undefined`;
      case 'union':
        return def.options.map(typeOf).join(' | ');
      case 'array':
        return `(${typeOf(def.element)})[]`;
      case 'tuple':
        return `[${def.items.map(typeOf).join(', ')}]`;
      case 'record':
        return `Record<${typeOf(def.keyType)}, ${typeOf(def.valueType)}>`;
      case 'object': {
        const keys = Object.entries(def.shape).map(
          ([key, value]) => `  ${JSON.stringify(key)}${value._zod.optin ? '?' : ''}: ${typeOf(value)};\n`,
        );
        return aliasOf(`{\n${keys.join('')}}`);
      }
      default:
        throw new Error(`${name} holds a zod ${def.type}. Add that kind to src/build/input-type.ts.`);
    }
  }

  const whole = `export type ${name} = ${typeOf(root)};`;
  return [whole, ...[...aliases].map(([type, alias]) => `type ${alias} = ${type};`)].join('\n');
}
