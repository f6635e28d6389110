export function memoryPath(id: string): string {
  return listPath({ open: id });
}

export function listPath(filters: Record<string, string>): string {
  return `/memories?${new URLSearchParams(filters)}`;
}
