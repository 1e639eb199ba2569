import { serve } from "./serve";
import { WebLLMEngine } from "./webllm";

serve(new WebLLMEngine());
