// The build writes this module: the files of page/, as text. A program that bundles gridcast has no files to read them from.

export const REPORT_PAGE: Readonly<Record<'css' | 'js' | 'html', string>>;
