/** The scale program's flags. */
export interface Sizes {
  invoices: number;
  concurrency: number;
  settled: number;
  steps: number;
  reports: number;
  megabytes: number;
}
