// The build writes this module: the worker's bundle, as text. A program that bundles gridcast has no file to start one from.

export const WORKER_SOURCE: string;
