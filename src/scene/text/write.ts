// A scene's data as text that people can go on editing: a row of the map to a line, and small things on one line.

import { COLLECTION_STYLE, CORE_SCHEMA, dump, mergeTag, type Node, visit } from 'js-yaml';
import type { SceneInput } from '../schema/scene.ts';

const WIDEST_INLINE = 90;
/** The library's patterns overflow the stack on one text of several million characters. */
const MOST_BLOCK_CELLS = 1024 * 1024;

export function toYaml(data: SceneInput): string {
  return dump(
    { ...data, map: asBlock(data.map) },
    {
      schema: CORE_SCHEMA.withTags(mergeTag),
      noRefs: true,
      lineWidth: -1,
      quoteStyle: 'double',
      flowBracketPadding: true,
      transform: (documents) =>
        visit(documents, (node, { depth }) => {
          if (depth === 0 || (node.kind !== 'mapping' && node.kind !== 'sequence')) return;
          const isTable = depth === 1 && !childrenOf(node).every(isScalar);
          const isRow = depth > 1 && node.kind === 'sequence' && node.items.every(isScalar);
          if (isRow || (!isTable && widthOf(node) <= WIDEST_INLINE && (depth > 1 || node.kind === 'mapping')))
            node.style = COLLECTION_STYLE.FLOW;
        }),
    },
  );
}

/** Rows stay a list, in quotes, where a block would hide something or an editor trim it. */
function asBlock(map: SceneInput['map']): SceneInput['map'] {
  const isPlain = (row: unknown): boolean => typeof row === 'string' && /^[ -~]*[!-~]$/.test(row);
  if (!Array.isArray(map) || !map.every(isPlain)) return map;
  const block = `${map.join('\n')}\n`;
  return block.length > MOST_BLOCK_CELLS + map.length ? map : block;
}

function isScalar(node: Node): boolean {
  return node.kind === 'scalar';
}

function childrenOf(node: Node): Node[] {
  if (node.kind === 'mapping') return node.items.flatMap(({ key, value }) => [key, value]);
  return node.kind === 'sequence' ? node.items : [];
}

function widthOf(node: Node): number {
  const own = node.kind === 'scalar' ? node.value.length : 0;
  return childrenOf(node).reduce((sum, child) => sum + widthOf(child), own + 2);
}

export function toJson(data: SceneInput): string {
  return `${jsonOf(data, '')}\n`;
}

function jsonOf(value: unknown, indent: string): string {
  const inline = JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return inline;
  const isList = Array.isArray(value);
  const isRow = isList && value.every((item) => typeof item !== 'object');
  if (indent.length > 2 && (isRow || inline.length <= WIDEST_INLINE)) return inline;
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(
    ([key, item]) => `\n${inner}${isList ? '' : `${JSON.stringify(key)}: `}${jsonOf(item, inner)}`,
  );
  return isList ? `[${lines.join()}\n${indent}]` : `{${lines.join()}\n${indent}}`;
}
