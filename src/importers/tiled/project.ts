// The classes of a Tiled project. A map holds only the values that differ from its classes' defaults.

import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { GridcastError } from '../../base/errors.ts';
import { quote } from '../../base/words.ts';
import { resolveTyped } from '../../io/read.ts';
import type { TiledFiles } from './files.ts';
import { TiledNode } from './tiled-node.ts';

/** What a class can be applied to: Tiled's `useAs` values. */
export type ClassUse = 'property' | 'map' | 'layer' | 'object' | 'tile' | 'tileset';

export interface TiledClass {
  readonly node: TiledNode;
  readonly members: readonly TiledNode[];
  /** Absent if the class applies to anything. */
  readonly uses?: readonly unknown[];
}

/** The class of this name that has one of these uses, if there is one. */
export type FindClass = (name: string, uses: readonly ClassUse[]) => TiledClass | undefined;

/** A map does not say which project it belongs to, unless its author gives it this property. */
const PROJECT_PROPERTY = 'gridcast.project';

export async function readProject(map: TiledNode, files: TiledFiles): Promise<FindClass> {
  const properties = map.at('properties').list();
  const named = properties.find((node) => node.at('name').value === PROJECT_PROPERTY)?.at('value');
  const classes = new Map<string, TiledClass[]>();
  try {
    const projects = named ? [await files.open(named, 'project')] : await projectsOf(map, files);
    for (const project of projects) {
      for (const found of await classesIn(project, files)) {
        const name = found.node.at('name').text();
        if (!classes.get(name)?.push(found)) classes.set(name, [found]);
      }
    }
  } catch (error) {
    if (named || !(error instanceof GridcastError)) throw error;
    // A damaged project matters only if the map uses a class.
    return () => {
      throw error;
    };
  }
  return (name, uses) => {
    const [first, ...others] = (classes.get(name) ?? []).filter((found) =>
      uses.some((use) => found.uses?.includes(use) ?? true),
    );
    const membersOf = ({ members }: TiledClass): string => JSON.stringify(members.map(({ value }) => value));
    const rival = others.find(
      (other) => other.node.document !== first.node.document && membersOf(other) !== membersOf(first),
    );
    if (!rival) return first;
    throw rival.node.error(
      'ambiguous-level',
      `class ${quote(name)} has other defaults in ${quote(basename(first.node.document.file ?? ''))}`,
      `Name the map's own project file in a custom property ${PROJECT_PROPERTY} of the map.`,
    );
  };
}

/** The nearest project files above the map. Of several, the one named like the map, or else those that list its folder. */
async function projectsOf(map: TiledNode, files: TiledFiles): Promise<TiledNode[]> {
  const mapFile = resolve(map.document.file ?? '');
  const found = nearestProjectFiles(dirname(mapFile));
  const namesake = found.find((file) => parse(file).name === parse(mapFile).name);
  const projects: TiledNode[] = [];
  for (const file of namesake ? [namesake] : found) {
    projects.push(await files.open(new TiledNode(map.document, basename(file)), 'project', file));
  }
  const owners = projects.filter((project) => {
    const [folders, home] = [project.at('folders').value, dirname(project.document.file ?? '')];
    const holdsMap = (folder: unknown): boolean =>
      typeof folder === 'string' && mapFile.startsWith(resolveTyped(home, folder) + sep);
    return Array.isArray(folders) && folders.some(holdsMap);
  });
  return owners.length > 0 ? owners : projects;
}

/** The search ends at the top of a repository, so that every clone of it finds the same. */
function nearestProjectFiles(folder: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folder).sort();
  } catch {
    return [];
  }
  // macOS writes a ._ file beside each file on other file systems.
  const projects = names.filter((name) => /^(?!\._).*\.tiled-project$/i.test(name));
  const isLast = projects.length > 0 || names.includes('.git') || dirname(folder) === folder;
  return isLast ? projects.map((name) => join(folder, name)) : nearestProjectFiles(dirname(folder));
}

async function classesIn(project: TiledNode, files: TiledFiles): Promise<TiledClass[]> {
  const classes = project
    .at('propertyTypes')
    .list()
    .filter((node) => node.at('type').value === 'class')
    .map((node): TiledClass => {
      const uses = node.at('useAs').value;
      return { node, members: node.at('members').list(), uses: Array.isArray(uses) ? uses : undefined };
    });
  // Before Tiled 1.9 the classes of objects and tiles had a file of their own, which need not exist.
  const reference = project.at('objectTypesFile');
  if (reference.text('') === '' || !existsSync(reference.file())) return classes;
  const root = await files.open(reference, 'objecttypes');
  const types = (Array.isArray(root.value) ? root : root.at('objecttypes')).list();
  return classes.concat(
    types.map((node) => ({ node, members: node.at('properties').list(), uses: ['object', 'tile'] })),
  );
}
