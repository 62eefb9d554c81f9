import type { CodeConfig } from "@/lib/steps/code/config";

/** The packages of modules that go by another name. Installing the module's name would fetch a stranger's package. */
const RENAMED = new Map(
  Object.entries({
    PIL: "Pillow",
    bs4: "beautifulsoup4",
    yaml: "PyYAML",
    sklearn: "scikit-learn",
    skimage: "scikit-image",
    cv2: "opencv-python-headless",
    dateutil: "python-dateutil",
    docx: "python-docx",
    pptx: "python-pptx",
    dotenv: "python-dotenv",
    slugify: "python-slugify",
    jose: "python-jose",
    magic: "python-magic",
    jwt: "PyJWT",
    fitz: "PyMuPDF",
    Crypto: "pycryptodome",
    OpenSSL: "pyOpenSSL",
    psycopg2: "psycopg2-binary",
    MySQLdb: "mysqlclient",
    googleapiclient: "google-api-python-client",
    attr: "attrs",
  }),
);

/** A script stops at its first missing import. These are known to be packages too, so one click brings them all. */
const WELL_KNOWN = new Set(
  `pandas numpy scipy polars pyarrow duckdb matplotlib seaborn requests httpx aiohttp openpyxl xlsxwriter lxml pydantic
  jinja2 pypdf pdfplumber reportlab boto3 sqlalchemy pytz tabulate markdown qrcode cryptography`.split(/\s+/),
);

/** These hold the modules of many packages. */
const NAMESPACES = new Set(["google", "azure"]);

export const REGISTRY_HOSTS = ["pypi.org", "files.pythonhosted.org"];

function importsOf(code: string): string[] {
  const lines = code.matchAll(/^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([\w., \t]+))/gm);
  return [...lines].flatMap(([, from, list]) =>
    (from ?? list ?? "").split(",").flatMap((one) => /\w+/.exec(one)?.[0] ?? []),
  );
}

const normal = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");

/** The packages to add for a missing module, and the step's requirements with them. */
export function requirementsFor(missing: string, { code, requirements = "" }: CodeConfig) {
  const others = importsOf(code).filter((module) => RENAMED.has(module) || WELL_KNOWN.has(module));
  const modules = [...(NAMESPACES.has(missing) ? [] : [missing]), ...others];
  // pandas imports it only once it is asked for a workbook.
  if (modules.includes("pandas") && /\b(read_excel|to_excel|ExcelWriter|ExcelFile)\b/.test(code))
    modules.push("openpyxl");
  const lines =
    typeof requirements === "string" ? requirements.split("\n").filter((line) => line.trim()) : requirements;
  const listed = new Set(lines.map((line) => normal(/[\w.-]*/.exec(line.trim())?.[0] ?? "")));
  const added = [...new Set(modules.map((module) => RENAMED.get(module) ?? module))].filter(
    (name) => !listed.has(normal(name)),
  );
  return { added, requirements: [...lines, ...added].join("\n") };
}
