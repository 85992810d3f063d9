import Control.Monad (replicateM_)
import System.IO (hFlush, stdout)

main :: IO ()
main = do
  replicateM_ 5 getLine
  putStrLn "F"
  hFlush stdout
  moved <- getLine
  putStrLn (if moved == "1" then ".." else ".X")
