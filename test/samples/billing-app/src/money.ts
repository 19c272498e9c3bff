export function toCents(amount: number): number {
  return Math.floor(amount * 100);
}
