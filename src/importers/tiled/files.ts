import { isAbsolute, relative } from 'node:path';
import { faultsIn, GridcastError } from '../../base/errors.ts';
import { LIMITS, MIB } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import { decodeText, readRegularFile } from '../../io/read.ts';
import { Problems } from '../../scene/problems.ts';
import { parseJson } from '../../scene/text/json.ts';
import { locateSpots } from '../../scene/text/locate.ts';
import { TiledNode } from './tiled-node.ts';
import { readXml } from './xml.ts';

type Kind = 'map' | 'tileset' | 'template' | 'project' | 'objecttypes';

/** XML or JSON, whatever the file's name: Tiled also saves them as .xml and .json. */
export async function parseTiled(file: string, text: string): Promise<TiledNode> {
  try {
    if (!/^\s*[{[/]/.test(text)) return await readXml(file, text);
    const report = new Problems();
    const { data, walk } = parseJson(text, report, 'data');
    const root = new TiledNode({ file, locate: (spots) => locateSpots(text, walk, spots) }, data);
    if (!report.isEmpty) throw new GridcastError(report.faults(root.document));
    return root;
  } catch (error) {
    throw new GridcastError(faultsIn(file, error));
  }
}

export function expectKind(root: TiledNode, kind: Kind): TiledNode {
  const type = root.at('type').text(kind);
  if (type === kind) return root;
  throw root.error(
    'bad-level',
    `this file holds a ${quote(type)}, not a Tiled ${kind}`,
    `Name the ${kind}'s own file.`,
  );
}

/** The files that a map refers to, each read once. */
export class TiledFiles {
  private readonly roots = new Map<string, TiledNode | undefined>();
  private bytes = 0;

  /** Absolute paths, including those of files that could not be read. */
  get names(): string[] {
    return [...this.roots.keys()];
  }

  /** Adds a file that is read elsewhere, such as an image, to `names`. */
  add(file: string): void {
    if (!this.roots.has(file)) this.roots.set(file, undefined);
  }

  async open(reference: TiledNode, kind: Kind, file = reference.file()): Promise<TiledNode> {
    let root = this.roots.get(file);
    if (!root) {
      this.roots.set(file, undefined);
      const shown = isAbsolute(reference.document.file ?? '') ? file : relative('.', file);
      root = await parseTiled(shown, this.read(reference, kind, file));
      this.roots.set(file, root);
    }
    return expectKind(root, kind);
  }

  private read(reference: TiledNode, kind: Kind, file: string): string {
    const subject = `${kind} ${quote(reference.text())}`;
    if (file.includes('\0'))
      throw reference.error('bad-file-name', `the path of ${subject} holds a control character`);
    try {
      const bytes = readRegularFile(file, LIMITS.sceneFileBytes);
      this.bytes += bytes.length;
      if (this.bytes <= LIMITS.tiledFileBytes) return decodeText(bytes, { remedy: 'Save it as UTF-8.' });
    } catch (error) {
      throw reference.blame(kind, error);
    }
    const cause = `the map's files come to more than ${LIMITS.tiledFileBytes / MIB} MiB`;
    throw reference.error('over-limit', cause, 'Remove the tilesets that it does not use.');
  }
}
