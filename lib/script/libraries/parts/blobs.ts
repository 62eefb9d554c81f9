export * from "@/lib/script/guest/web/form-data";
