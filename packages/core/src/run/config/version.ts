import { z } from "zod";

/** YAML reads an unquoted `2` or `71` as a number; a version is text either way. */
export const versionSchema = z.union([z.string().trim().min(1), z.number()]).transform(String);
