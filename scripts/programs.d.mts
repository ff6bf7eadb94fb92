export const PROGRAMS: Readonly<Record<string, { readonly debian: string; find(): string | undefined }>>;
